find_package(CLI11 2.1 REQUIRED)

set(recipe ${PROJECT_SOURCE_DIR}/examples/valley.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipe})
file(READ ${recipe} demo_recipe)
configure_file(demo_recipe.cpp.in demo_recipe.cpp @ONLY)

# All but main, for the viewer too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(spinney_commands STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/demo_recipe.cpp)
spinney_configure(spinney_commands)
target_include_directories(spinney_commands PUBLIC ${PROJECT_SOURCE_DIR}/src) # For core/.
target_link_libraries(spinney_commands PUBLIC spinney::spinney fmt::fmt PRIVATE CLI11::CLI11)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/demo_recipe.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
# CLI11 is most of the program's code, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
if(SPINNEY_VULKAN)
  target_link_libraries(spinney_commands PRIVATE spinney::vulkan)
  set_source_files_properties(devices.cpp PROPERTIES COMPILE_DEFINITIONS SPINNEY_HAS_VULKAN)
endif()

add_executable(spinney_cli main.cpp)
spinney_configure(spinney_cli)
set_target_properties(spinney_cli PROPERTIES OUTPUT_NAME spinney)
target_link_libraries(spinney_cli PRIVATE spinney_commands)
