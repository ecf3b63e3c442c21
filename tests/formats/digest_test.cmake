# Builds a small project with the rule that makes the importers' version, and changes its sources.

cmake_minimum_required(VERSION 3.25)

file(REMOVE_RECURSE ${WORK})
file(WRITE ${WORK}/formats/table.cpp "a")
file(WRITE ${WORK}/formats/gltf/deep/read.hpp "b")
file(WRITE ${WORK}/CMakeLists.txt "cmake_minimum_required(VERSION 3.25)
project(digest NONE)
include(\"${ROOT}/cmake/source_digest.cmake\")
spinney_source_digest(version.cpp 1.0 \"${WORK}/formats\")
add_custom_target(version ALL DEPENDS version.cpp)")
execute_process(COMMAND ${CMAKE_COMMAND} -S ${WORK} -B ${WORK}/build -G Ninja
  COMMAND_ERROR_IS_FATAL ANY)

function(expect_new_version after)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${WORK}/build COMMAND_ERROR_IS_FATAL ANY)
  file(SHA1 ${WORK}/build/version.cpp version)
  if(version IN_LIST seen)
    message(FATAL_ERROR "The version is as before after ${after}")
  endif()
  set(seen ${seen} ${version} PARENT_SCOPE)
  execute_process(COMMAND ${CMAKE_COMMAND} -E sleep 0.05) # So that the next file is newer.
endfunction()

expect_new_version("the first build")
file(WRITE ${WORK}/formats/gltf/deep/read.hpp "c")
expect_new_version("an edit")
file(WRITE ${WORK}/formats/obj/read.cpp "d")
expect_new_version("a new folder")
file(REMOVE ${WORK}/formats/gltf/deep/read.hpp)
expect_new_version("a removal")
