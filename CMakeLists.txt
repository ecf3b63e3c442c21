cmake_minimum_required(VERSION 3.25)
project(spinney VERSION 2.0.0 LANGUAGES CXX
        DESCRIPTION "A 3D scene engine that needs no GPU")

# Inside another project, only the library is built unless that asks for more.
option(SPINNEY_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SPINNEY_PROGRAM "Build the spinney program, which takes CLI11" ${PROJECT_IS_TOP_LEVEL})
option(SPINNEY_INSTALL "Make the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(SPINNEY_VULKAN "Build spinney::vulkan, which takes Vulkan's headers and glslc"
  ${PROJECT_IS_TOP_LEVEL})
option(SPINNEY_WINDOW "Build spinney::window and the viewer, which take SDL2" OFF)
option(SPINNEY_PHYSICS "Build spinney::physics, which takes Bullet" OFF)
option(SPINNEY_PYTHON "Build the Python package, which takes pybind11" OFF)
option(SPINNEY_UNITY "Compile each folder as one file: quicker from cold, slower after an edit" ON)
option(SPINNEY_WERROR "Treat compiler warnings as errors" OFF)
option(SPINNEY_FUZZ "Build the libFuzzer targets, which takes clang" OFF)
set(SPINNEY_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize lists them")

if(SPINNEY_TESTS)
  set(SPINNEY_PHYSICS ON)
  set(SPINNEY_PROGRAM ON)
  set(SPINNEY_VULKAN ON)
  set(SPINNEY_WINDOW ON)
  if(NOT SPINNEY_SANITIZE) # Python is not built with one.
    set(SPINNEY_PYTHON ON)
  endif()
endif()
if(SPINNEY_PYTHON)
  set(SPINNEY_PHYSICS ON)
  set(SPINNEY_VULKAN ON)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/shaders.cmake)
include(cmake/source_digest.cmake)
include(cmake/targets.cmake)

add_subdirectory(src)
if(SPINNEY_PROGRAM)
  add_subdirectory(apps)
endif()

if(SPINNEY_TESTS)
  enable_testing()
endif()
if(SPINNEY_PYTHON)
  add_subdirectory(python)
endif()

if(SPINNEY_INSTALL)
  add_subdirectory(packaging)
endif()

if(SPINNEY_TESTS)
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
