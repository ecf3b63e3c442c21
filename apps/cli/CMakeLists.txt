find_package(CLI11 2.1 REQUIRED)

set(recipe ${PROJECT_SOURCE_DIR}/examples/valley.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipe})
file(READ ${recipe} demo_recipe)
configure_file(demo_recipe.cpp.in demo_recipe.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spinney_cli ${sources} ${CMAKE_CURRENT_BINARY_DIR}/demo_recipe.cpp)
spinney_configure(spinney_cli)
set_target_properties(spinney_cli PROPERTIES OUTPUT_NAME spinney)
target_link_libraries(spinney_cli PRIVATE spinney::spinney CLI11::CLI11 fmt::fmt)
