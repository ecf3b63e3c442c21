# Gives one of the project's own targets its flags. None of them reaches a user's target, except the
# sanitizers' run-time libraries.
function(spinney_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    POSITION_INDEPENDENT_CODE ON
    UNITY_BUILD ${SPINNEY_UNITY}
    UNITY_BUILD_BATCH_SIZE 0
    VISIBILITY_INLINES_HIDDEN ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion
    # A fused multiply-add rounds differently, and coverage must be the same on every processor.
    -ffp-contract=off
    -fno-math-errno
    -fno-semantic-interposition)
  # A project that names no build type would otherwise get a renderer that is useless unoptimised.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  if(SPINNEY_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(SPINNEY_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${SPINNEY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
    target_link_options(${target} PUBLIC -fsanitize=${SPINNEY_SANITIZE})
  endif()
endfunction()

# Compiles the sources of each folder as one file, if SPINNEY_UNITY is on.
function(spinney_join_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    file(STRINGS ${source} is_kernel REGEX "hwy/foreach_target.h")
    if(NOT is_kernel)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    elseif(SPINNEY_UNITY)
      set_source_files_properties(${source} PROPERTIES HEADER_FILE_ONLY ON)
      list(APPEND kernel_groups ${group})
      string(APPEND ${group}_includes "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
    endif()
  endforeach()

  # A file of kernels includes itself once for each instruction set, which CMake's joining cannot do.
  list(REMOVE_DUPLICATES kernel_groups)
  foreach(group IN LISTS kernel_groups)
    set(joined Unity/kernels_${group}.cpp)
    set(itself "#undef HWY_TARGET_INCLUDE\n#define HWY_TARGET_INCLUDE \"${joined}\"\n")
    file(CONFIGURE OUTPUT ${joined}
      CONTENT "${itself}#include <hwy/foreach_target.h>\n${${group}_includes}${itself}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${joined})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  endforeach()
endfunction()

# Gives a module the headers that nearly every file includes, precompiled once for all modules. Not with
# clang, which ties a precompiled header to its files' times, so that ccache cannot keep it.
function(spinney_share_common_headers target)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
    return()
  endif()
  if(NOT TARGET spinney_common_headers)
    file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
    add_library(spinney_common_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/common_headers.cpp)
    spinney_configure(spinney_common_headers)
    target_link_libraries(spinney_common_headers PRIVATE glm::glm fmt::fmt)
    set(headers algorithm array atomic charconv chrono cmath filesystem functional map memory mutex numeric
      optional set span string unordered_map variant vector fmt/format.h glm/glm.hpp glm/gtc/quaternion.hpp)
    list(TRANSFORM headers REPLACE ".+" "<\\0>")
    target_precompile_headers(spinney_common_headers PRIVATE ${headers})
  endif()
  target_precompile_headers(${target} REUSE_FROM spinney_common_headers)
  # In KiB. g++ would else collect its garbage many times over, from the size of those headers on.
  target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=786432)
endfunction()

# Makes an object library of all under src/<folder>/, and adds it to the library `spinney`. It is
# named after the last part of the folder, as in spinney_cpu. A module may include the headers of
# those that it STANDS_ON, directly or through others; the test IncludeRule.Holds sees to that. An
# OPTIONAL one is a library of its own, as in spinney::vulkan.
function(spinney_module folder)
  cmake_parse_arguments(PARSE_ARGV 1 module "OPTIONAL" "" "STANDS_ON;USES")
  cmake_path(GET folder FILENAME name)
  set(target spinney_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/(baked|program)/[^/]*$") # Those are built apart.
  if(module_OPTIONAL)
    add_library(${target} STATIC ${sources})
    add_library(spinney::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${target} PUBLIC spinney PRIVATE fmt::fmt ${module_USES})
  else()
    add_library(${target} OBJECT ${sources})
    target_include_directories(${target} PUBLIC
      ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${target} PUBLIC glm::glm fmt::fmt ${module_USES})
    target_sources(spinney PRIVATE $<TARGET_OBJECTS:${target}>)
    target_link_libraries(spinney PRIVATE ${module_USES})
    spinney_share_common_headers(${target})
  endif()
  spinney_configure(${target})
  spinney_join_by_folder(${target} ${sources})

  set(visible ${folder})
  foreach(lower IN LISTS module_STANDS_ON)
    get_target_property(through spinney_${lower} SPINNEY_VISIBLE_MODULES)
    list(APPEND visible ${through})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES SPINNEY_VISIBLE_MODULES "${visible}")
  set_property(TARGET spinney APPEND PROPERTY SPINNEY_MODULES ${folder})
endfunction()

# Gives a module the headers of a library that is not linked, since loading it would slow the start
# of every program. The macro is the name to open it by.
function(spinney_opens_on_first_use module library macro)
  target_include_directories(spinney_${module} SYSTEM PRIVATE
    $<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(spinney_${module} PRIVATE
    ${macro}="$<TARGET_SONAME_FILE_NAME:${library}>")
endfunction()

# Puts the file that the target spinney_<name> makes into <holder>, as the function built_in_<name>.
function(spinney_embed name holder)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DNAME=${name}
      -DPROGRAM=$<TARGET_FILE:spinney_${name}> -P ${PROJECT_SOURCE_DIR}/cmake/embed_program.cmake
    DEPENDS spinney_${name} ${PROJECT_SOURCE_DIR}/cmake/embedded_program.cpp.in
    VERBATIM)
  set_source_files_properties(${output} PROPERTIES
    COMPILE_OPTIONS -fno-lto SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${holder} PRIVATE ${output})
endfunction()

# Builds <main> on a module and all that it stands on, and puts the executable into the library as
# the function built_in_<name>. So the library need not find the program at run time.
function(spinney_embed_program name main module)
  get_target_property(objects spinney_${module} SPINNEY_VISIBLE_MODULES)
  list(TRANSFORM objects REPLACE "^(.*/)?([^/]+)$" "spinney_\\2")
  add_executable(spinney_${name} ${main})
  spinney_configure(spinney_${name})
  target_link_libraries(spinney_${name} PRIVATE ${objects} ${ARGN})
  target_link_options(spinney_${name} PRIVATE -s)
  set_target_properties(spinney_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  spinney_embed(${name} spinney)
endfunction()
