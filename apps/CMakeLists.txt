# The programs see only the library's public headers.
add_library(spinney_app STATIC common/program.cpp)
spinney_configure(spinney_app)
target_include_directories(spinney_app PUBLIC .)
target_link_libraries(spinney_app PUBLIC spinney::spinney fmt::fmt)
if(SPINNEY_VULKAN)
  target_link_libraries(spinney_app PUBLIC spinney::vulkan)
  target_compile_definitions(spinney_app PRIVATE SPINNEY_HAS_VULKAN)
endif()

function(spinney_program folder name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(spinney_${folder} ${sources})
  spinney_configure(spinney_${folder})
  set_target_properties(spinney_${folder} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(spinney_${folder} PRIVATE spinney_app ${ARGN})
  if(SPINNEY_SANITIZE)
    target_compile_options(spinney_${folder} PRIVATE -O0) # Optimising its checks takes minutes.
  endif()
endfunction()

find_package(CLI11 2.1 REQUIRED)
spinney_program(cli spinney CLI11::CLI11)
# CLI11 is most of the program's code, and runs once.
if(NOT SPINNEY_SANITIZE)
  set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

# With the program, so that whatever has built it can install it.
if(SPINNEY_INSTALL)
  set(packaging ${PROJECT_SOURCE_DIR}/packaging)
  set_property(TARGET spinney_cli PROPERTY LINK_DEPENDS
    ${packaging}/man_page.cmake ${packaging}/spinney.1.in)
  add_custom_command(TARGET spinney_cli POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:spinney_cli> -DVERSION=${PROJECT_VERSION}
      -P ${packaging}/man_page.cmake
    COMMAND gzip -9nf spinney.1
    BYPRODUCTS spinney.1.gz)
endif()

if(SPINNEY_WINDOW)
  spinney_program(viewer spinney-view spinney::window PkgConfig::spinney_sdl)
endif()
