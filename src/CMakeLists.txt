add_library(spinney STATIC)
add_library(spinney::spinney ALIAS spinney)
spinney_configure(spinney)
set_target_properties(spinney PROPERTIES UNITY_BUILD OFF) # Its own sources are mostly generated.
target_include_directories(spinney PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(spinney PUBLIC glm::glm PRIVATE fmt::fmt)

spinney_module(core USES TBB::tbb ${CMAKE_DL_LIBS})
target_include_directories(spinney_core SYSTEM PRIVATE ${spinney_xxhash_INCLUDE_DIRS}) # It is inlined.
spinney_module(assets STANDS_ON core USES meshoptimizer::meshoptimizer)
spinney_module(image STANDS_ON core
  USES PkgConfig::spinney_deflate PkgConfig::spinney_spng PkgConfig::spinney_stb
    PkgConfig::spinney_turbojpeg PkgConfig::spinney_webp PkgConfig::spinney_zstd tinyexr::tinyexr)
spinney_opens_on_first_use(image avif SPINNEY_AVIF_SONAME)
spinney_module(effects STANDS_ON assets)
spinney_module(loaders STANDS_ON effects image
  USES meshoptimizer::meshoptimizer PkgConfig::spinney_deflate PkgConfig::spinney_draco
    pugixml::shared simdjson::simdjson PkgConfig::spinney_utf8proc)
spinney_opens_on_first_use(loaders assimp::assimp SPINNEY_ASSIMP_SONAME)
spinney_module(foliage STANDS_ON assets USES Threads::Threads)
spinney_module(scene STANDS_ON foliage effects)
spinney_module(exchange STANDS_ON scene loaders)
spinney_module(draw STANDS_ON assets)
spinney_module(frame STANDS_ON scene draw)
spinney_module(cpu STANDS_ON draw USES PkgConfig::spinney_highway)
spinney_module(engine STANDS_ON loaders frame cpu)
spinney_module(world STANDS_ON engine exchange USES meshoptimizer::meshoptimizer PkgConfig::spinney_toml)
if(SPINNEY_VULKAN)
  spinney_module(vulkan OPTIONAL STANDS_ON draw)
  target_include_directories(spinney_vulkan SYSTEM PRIVATE ${SPINNEY_VULKAN_HEADERS})
  spinney_add_shaders(spinney_vulkan)
endif()
if(SPINNEY_WINDOW)
  spinney_module(window OPTIONAL STANDS_ON core USES PkgConfig::spinney_sdl)
endif()
if(SPINNEY_PHYSICS)
  spinney_module(physics OPTIONAL STANDS_ON scene loaders USES PkgConfig::spinney_bullet)
endif()

# Kernels keep vectors in structs, which rules out the scalable instruction sets. AVX-512 has not
# been tested, and too few processors stop at SSSE3 to pay for compiling it.
target_compile_definitions(spinney_cpu PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# Highway 1.0 marks its NEON functions as needing this extension, and g++ then refuses to inline them
# into a struct's implicit constructor. None of its instructions is used.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_options(spinney_cpu PRIVATE -march=armv8-a+crypto)
endif()

if(SPINNEY_FUZZ)
  foreach(module IN ITEMS effects image loaders)
    target_compile_options(spinney_${module} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()

# ThreadSanitizer would take oneTBB's inline code for races, since it cannot see the rest of oneTBB.
set_source_files_properties(core/parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

# The tests link another in its place.
set_source_files_properties(engine/default_renderer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_source_files_properties(core/version.cpp PROPERTIES
  COMPILE_DEFINITIONS SPINNEY_VERSION="${PROJECT_VERSION}")

# The tables that the assets module computes during the build, with its own code.
add_executable(spinney_bake assets/baked/bake.cpp)
spinney_configure(spinney_bake)
target_link_libraries(spinney_bake PRIVATE spinney_assets spinney_core)
set_target_properties(spinney_bake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT baked_tables.cpp
  COMMAND spinney_bake baked_tables.cpp
  DEPENDS spinney_bake
  COMMENT "Baking the studio and the reflectance table")

set(importer_folders core assets image loaders ../include/spinney/assets)
list(TRANSFORM importer_folders PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(TRANSFORM importer_folders APPEND /*pp OUTPUT_VARIABLE importer_patterns)
file(GLOB importer_sources CONFIGURE_DEPENDS ${importer_patterns})
list(JOIN importer_folders , importer_folders)
string(JOIN , importer_libraries ${assimp_VERSION} ${spinney_draco_VERSION}
  ${meshoptimizer_VERSION} ${spinney_spng_VERSION} ${spinney_turbojpeg_VERSION}
  ${spinney_webp_VERSION} ${libavif_VERSION} ${tinyexr_VERSION})
add_custom_command(OUTPUT importer_version.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=importer_version.cpp -DFOLDERS=${importer_folders}
    -DLIBRARIES=${importer_libraries} -P ${PROJECT_SOURCE_DIR}/cmake/importer_version.cmake
  DEPENDS ${importer_sources}
  VERBATIM)

add_library(spinney_importer_version OBJECT importer_version.cpp)
spinney_configure(spinney_importer_version)

# The library carries the program that runs Assimp, so that it need not find one at run time.
add_executable(spinney_importer loaders/importer/main.cpp)
spinney_configure(spinney_importer)
target_link_libraries(spinney_importer PRIVATE spinney_loaders spinney_effects spinney_image
  spinney_assets spinney_core spinney_importer_version)
target_link_options(spinney_importer PRIVATE -s)
set_target_properties(spinney_importer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(importer_template ${CMAKE_CURRENT_SOURCE_DIR}/loaders/importer/embedded.cpp.in)
add_custom_command(OUTPUT embedded_importer.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded_importer.cpp
    -DTEMPLATE=${importer_template} -DPROGRAM=$<TARGET_FILE:spinney_importer>
    -P ${PROJECT_SOURCE_DIR}/cmake/embed_importer.cmake
  DEPENDS spinney_importer ${importer_template}
  VERBATIM)
set_source_files_properties(embedded_importer.cpp PROPERTIES COMPILE_OPTIONS -fno-lto)

target_sources(spinney PRIVATE assets/baked/studio.cpp baked_tables.cpp embedded_importer.cpp
  $<TARGET_OBJECTS:spinney_importer_version>)
target_include_directories(spinney PRIVATE ${PROJECT_SOURCE_DIR}/src)
