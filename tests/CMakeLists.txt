find_package(GTest 1.12 CONFIG REQUIRED)
find_package(rapidcheck REQUIRED)
pkg_check_modules(spinney_webpdemux REQUIRED IMPORTED_TARGET libwebpdemux>=1.2)
include(GoogleTest)

function(spinney_test_program target)
  add_executable(${target} ${ARGN})
  spinney_configure(${target})
  # Tests take far longer to optimise than to run.
  target_compile_options(${target} PRIVATE -O0)
  # g++ 13 and later suspect any helper that is given a temporary and returns a reference.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-reference>)
  target_include_directories(${target} PRIVATE . ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PRIVATE spinney::spinney fmt::fmt GTest::gmock_main)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES ENVIRONMENT XDG_CACHE_HOME=/dev/null) # No test fills the user's cache.
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(spinney_test_support STATIC ${support_sources})
spinney_configure(spinney_test_support)
target_compile_options(spinney_test_support PRIVATE -O0)
target_include_directories(spinney_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(spinney_test_support PUBLIC
  $<TARGET_PROPERTY:spinney_cpu,INTERFACE_COMPILE_DEFINITIONS>)
target_link_libraries(spinney_test_support PUBLIC
  spinney::spinney fmt::fmt GTest::gtest PkgConfig::spinney_deflate
  PkgConfig::spinney_openexr PkgConfig::spinney_tiff PkgConfig::spinney_zstd)

get_target_property(modules spinney SPINNEY_MODULES)
set(patterns cli ${modules})
list(REMOVE_ITEM patterns render/vulkan)
list(TRANSFORM patterns APPEND /*.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
spinney_test_program(spinney_tests ${sources} viewer/viewer_test.cpp)
spinney_join_by_folder(spinney_tests ${sources})
target_precompile_headers(spinney_tests PRIVATE support/testing.hpp)
target_link_libraries(spinney_tests PRIVATE
  spinney_test_support spinney::physics avif rapidcheck meshoptimizer::meshoptimizer
  draco::draco PkgConfig::spinney_spng PkgConfig::spinney_turbojpeg
  PkgConfig::spinney_webpdemux)
target_compile_definitions(spinney_tests PRIVATE
  SPINNEY_TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files"
  SPINNEY_PROGRAM="$<TARGET_FILE:spinney_cli>")
add_dependencies(spinney_tests drop_file spinney_cli spinney_viewer)

if(SPINNEY_SANITIZE MATCHES address)
  target_compile_definitions(spinney_tests PRIVATE SPINNEY_SANITIZE)
endif()

add_executable(drop_file viewer/drop_file.cpp)
spinney_configure(drop_file)
target_link_libraries(drop_file PRIVATE X11)

# It replaces operator new, so it is a program of its own. ThreadSanitizer allows no other than its.
if(NOT SPINNEY_SANITIZE MATCHES thread)
  spinney_test_program(spinney_allocation_tests allocation/steady_frame_test.cpp)
endif()

spinney_test_program(spinney_soak_tests soak/soak_test.cpp)
target_link_libraries(spinney_soak_tests PRIVATE spinney_test_support)
target_compile_definitions(spinney_soak_tests PRIVATE SPINNEY_PROGRAM="$<TARGET_FILE:spinney_cli>")
add_dependencies(spinney_soak_tests spinney_cli)

# The traces are not part of the repository, so .ci/run gives this program its file.
add_executable(replay_traces traces/replay_traces.cpp)
spinney_configure(replay_traces)
target_include_directories(replay_traces PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(replay_traces PRIVATE spinney::spinney fmt::fmt)

add_subdirectory(compile_fail)
add_subdirectory(fuzz)
add_subdirectory(manual)
add_subdirectory(render/vulkan)

# The include rule, and proof that it can fail.
set(rules "")
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  get_target_property(visible spinney_${name} SPINNEY_VISIBLE_MODULES)
  list(JOIN visible "+" visible)
  list(APPEND rules ${module}=${visible})
endforeach()
list(JOIN rules "," rules)
set(check_includes -DRULES=${rules} -P ${PROJECT_SOURCE_DIR}/cmake/include_rule.cmake)
add_test(NAME IncludeRule.Holds
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${check_includes})

function(include_rule_refuses name file header message)
  set(root ${CMAKE_CURRENT_BINARY_DIR}/include_rule/${name})
  file(CONFIGURE OUTPUT ${root}/${file} CONTENT "#include \"${header}\"\n")
  add_test(NAME IncludeRule.Refuses${name} COMMAND ${CMAKE_COMMAND} -DROOT=${root} ${check_includes})
  set_tests_properties(IncludeRule.Refuses${name} PROPERTIES PASS_REGULAR_EXPRESSION ${message})
endfunction()
include_rule_refuses(ARendererThatSeesTheScene src/render/cpu/shade/a.cpp spinney/scene/scene.hpp
  "not[ \n]+stand")
include_rule_refuses(AFormatThatSeesTheScene src/formats/gltf/a.cpp scene/pool.hpp "not[ \n]+stand")
include_rule_refuses(AFileInNoModule src/render/a.cpp core/fail.hpp "no module")
include_rule_refuses(APrivateHeaderInAProgram apps/cli/a.cpp core/fail.hpp "is private")
include_rule_refuses(TheCommandLineInTheViewer apps/viewer/a.cpp cli/command.hpp "is private")
include_rule_refuses(AHelperInAnExample examples/a.cpp core/fail.hpp "is private")
include_rule_refuses(ALibraryInAPublicHeader include/spinney/core/a.hpp fmt/core.h "public header")

add_test(NAME ImporterDigest.FollowsEveryChangeInANestedFolder
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/digest
    -P ${CMAKE_CURRENT_SOURCE_DIR}/formats/digest_test.cmake)

# Only the programs know the command line. The importer's and the batch's own words are no options.
add_test(NAME Messages.OfTheLibraryNameNoFlag
  COMMAND grep -rnP "^([^\"]*\"[^\"]*\")*[^\"]*\"[^\"]*--(?!serve-)[a-z]" ${PROJECT_SOURCE_DIR}/src
    --include=*pp)
set_tests_properties(Messages.OfTheLibraryNameNoFlag PROPERTIES PASS_REGULAR_EXPRESSION "^\n?$")
