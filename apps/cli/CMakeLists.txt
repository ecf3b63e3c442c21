find_package(CLI11 2.1 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spinney_cli ${sources})
spinney_configure(spinney_cli)
set_target_properties(spinney_cli PROPERTIES OUTPUT_NAME spinney)
target_link_libraries(spinney_cli PRIVATE spinney::spinney CLI11::CLI11 fmt::fmt)
