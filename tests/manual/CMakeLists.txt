# Compiles each block of C++ in the README and the manual.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
list(JOIN pages , page_list)
add_custom_command(OUTPUT blocks.cpp
  COMMAND ${CMAKE_COMMAND} -DPAGES=${page_list} -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
  DEPENDS ${pages} extract.cmake
  COMMENT "Taking the code out of the manual"
  VERBATIM)

add_library(spinney_manual OBJECT blocks.cpp)
spinney_configure(spinney_manual)
set_target_properties(spinney_manual PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_compile_options(spinney_manual PRIVATE -O0 -Wno-return-type -Wno-shadow -Wno-unused)
target_include_directories(spinney_manual PRIVATE .)
target_link_libraries(spinney_manual PRIVATE spinney::spinney)
