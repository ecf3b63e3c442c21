cmake_minimum_required(VERSION 3.25)
project(spinney VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A 3D scene engine that needs no GPU")

option(SPINNEY_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SPINNEY_VULKAN "Build spinney::vulkan, which takes Vulkan's headers and glslc" ON)
option(SPINNEY_WINDOW "Build spinney::window and the viewer, which take SDL2" OFF)
option(SPINNEY_PHYSICS "Build spinney::physics, which takes Bullet" OFF)
option(SPINNEY_WERROR "Treat compiler warnings as errors" OFF)
option(SPINNEY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SPINNEY_FUZZ "Build the libFuzzer targets, which takes clang" OFF)

if(SPINNEY_TESTS)
  set(SPINNEY_PHYSICS ON)
  set(SPINNEY_VULKAN ON)
  set(SPINNEY_WINDOW ON)
endif()

include(cmake/dependencies.cmake)
include(cmake/shaders.cmake)
include(cmake/targets.cmake)

add_subdirectory(src)
add_subdirectory(apps/cli)
if(SPINNEY_WINDOW)
  add_subdirectory(apps/viewer)
endif()

if(SPINNEY_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
