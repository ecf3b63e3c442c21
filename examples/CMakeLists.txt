# Each example is built, and run as a test. Those that take a model are given robot.json.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  spinney_configure(example_${name})
  target_compile_options(example_${name} PRIVATE -O0) # Their time is spent in the library.
  target_link_libraries(example_${name} PRIVATE spinney::spinney spinney::physics)
  add_test(NAME Example.${name} COMMAND example_${name} ${CMAKE_CURRENT_SOURCE_DIR}/robot.json)
endforeach()

# Nearly all of an example's compiling goes on the headers. Lint sees that each includes what it needs.
target_precompile_headers(example_crate PRIVATE <spinney/spinney.hpp>)
list(FILTER sources EXCLUDE REGEX "/crate.cpp$")
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  target_precompile_headers(example_${name} REUSE_FROM example_crate)
endforeach()
