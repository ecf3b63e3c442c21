add_library(spinney_twin STATIC twin_renderer.cpp)
spinney_configure(spinney_twin)
target_link_libraries(spinney_twin PUBLIC spinney_test_support spinney::vulkan)

spinney_test_program(spinney_vulkan_tests vulkan_test.cpp)
target_link_libraries(spinney_vulkan_tests PRIVATE spinney_twin)
target_compile_definitions(spinney_vulkan_tests PRIVATE
  SPINNEY_DEMO_RECIPE="${PROJECT_SOURCE_DIR}/examples/valley.toml")
if(SPINNEY_SANITIZE)
  target_compile_definitions(spinney_vulkan_tests PRIVATE SPINNEY_SANITIZED)
endif()

# Each example again, as it is, but drawn by both renderers.
add_library(spinney_twin_by_default OBJECT twin_by_default.cpp)
spinney_configure(spinney_twin_by_default)
target_link_libraries(spinney_twin_by_default PUBLIC spinney_twin)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  if(NOT SPINNEY_SANITIZE)
    add_executable(twin_${name} $<TARGET_OBJECTS:example_${name}>)
    spinney_configure(twin_${name})
    target_link_libraries(twin_${name} PRIVATE spinney_twin_by_default spinney::physics)
    add_test(NAME BothRenderers.AgreeOnExample.${name}
      COMMAND twin_${name} ${PROJECT_SOURCE_DIR}/examples/robot.json)
    set_tests_properties(BothRenderers.AgreeOnExample.${name} PROPERTIES
      ENVIRONMENT MESA_SHADER_CACHE_DISABLE=true)
  endif()
endforeach()
