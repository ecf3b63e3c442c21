# A user's project. scripts/check-install copies it out of the checkout, with two of the examples.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
enable_testing()

if(SPINNEY_URL)
  include(FetchContent)
  FetchContent_Declare(spinney GIT_REPOSITORY ${SPINNEY_URL} GIT_TAG main)
  FetchContent_MakeAvailable(spinney)
else()
  find_package(spinney 1.0 REQUIRED COMPONENTS physics vulkan window)
  add_executable(game_loop game_loop.cpp)
  target_link_libraries(game_loop PRIVATE spinney::physics)
  add_executable(optional_parts optional_parts.cpp)
  target_link_libraries(optional_parts PRIVATE spinney::physics spinney::vulkan spinney::window)
endif()

add_executable(crate crate.cpp)
target_link_libraries(crate PRIVATE spinney::spinney)
