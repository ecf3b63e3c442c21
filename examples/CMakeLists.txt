# Each example is built, and run as a test, so the manual's code cannot rot.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  spinney_configure(example_${name})
  target_link_libraries(example_${name} PRIVATE spinney::spinney)
  add_test(NAME Example.${name} COMMAND example_${name})
endforeach()
