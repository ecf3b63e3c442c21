add_executable(write_samples write_samples.cpp)
spinney_configure(write_samples)
target_link_libraries(write_samples PRIVATE spinney_test_support)

if(NOT SPINNEY_FUZZ)
  return()
endif()

add_library(fuzz_harness STATIC harness.cpp)
spinney_configure(fuzz_harness)
target_include_directories(fuzz_harness PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_harness PUBLIC spinney::spinney fmt::fmt)

add_test(NAME Fuzz.WritesItsSamples COMMAND write_samples samples)
set_tests_properties(Fuzz.WritesItsSamples PROPERTIES FIXTURES_SETUP samples)

foreach(format IN ITEMS gltf ktx2 scene_json spny)
  add_executable(fuzz_${format} ${format}.cpp)
  spinney_configure(fuzz_${format})
  target_link_libraries(fuzz_${format} PRIVATE fuzz_harness)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
  add_test(NAME Fuzz.${format} COMMAND fuzz_${format} -seed=1 -runs=2000 samples/${format})
  set_tests_properties(Fuzz.${format} PROPERTIES FIXTURES_REQUIRED samples)
endforeach()
