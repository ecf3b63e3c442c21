add_library(spinney STATIC)
add_library(spinney::spinney ALIAS spinney)
spinney_configure(spinney)
set_target_properties(spinney PROPERTIES UNITY_BUILD OFF) # Its own sources are mostly generated.
target_include_directories(spinney PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(spinney PUBLIC glm::glm PRIVATE fmt::fmt)

spinney_module(core USES TBB::tbb ${CMAKE_DL_LIBS})
target_include_directories(spinney_core SYSTEM PRIVATE ${spinney_xxhash_INCLUDE_DIRS}) # It is inlined.
spinney_module(geometry STANDS_ON core USES meshoptimizer::meshoptimizer)
spinney_module(assets STANDS_ON geometry)
spinney_module(image STANDS_ON core
  USES PkgConfig::spinney_deflate PkgConfig::spinney_spng PkgConfig::spinney_stb
    PkgConfig::spinney_turbojpeg PkgConfig::spinney_webp PkgConfig::spinney_zstd)
spinney_opens_on_first_use(image avif SPINNEY_AVIF_SONAME)
spinney_opens_on_first_use(image spinney_openexr SPINNEY_OPENEXR_SONAME)
spinney_opens_on_first_use(image spinney_tiff SPINNEY_TIFF_SONAME)
spinney_module(effects STANDS_ON assets)
spinney_module(formats STANDS_ON effects image
  USES meshoptimizer::meshoptimizer PkgConfig::spinney_deflate draco::draco
    PkgConfig::spinney_minizip pugixml::shared simdjson::simdjson PkgConfig::spinney_utf8proc)
target_compile_options(spinney_formats PRIVATE $<$<CONFIG:Release>:-O2>) # Parsers gain nothing from -O3.
spinney_opens_on_first_use(formats assimp::assimp SPINNEY_ASSIMP_SONAME)
target_compile_definitions(spinney_formats PRIVATE SPINNEY_ASSIMP_VERSION="${assimp_VERSION}")
spinney_module(foliage STANDS_ON assets USES Threads::Threads)
spinney_module(scene STANDS_ON foliage effects)
spinney_module(render/shading STANDS_ON assets)
spinney_module(render/list STANDS_ON shading)
spinney_module(render/build STANDS_ON scene list)
spinney_module(render/cpu STANDS_ON list USES PkgConfig::spinney_highway)
spinney_module(render/trace STANDS_ON list)
spinney_opens_on_first_use(trace embree SPINNEY_EMBREE_SONAME)
target_compile_definitions(spinney_trace PRIVATE SPINNEY_EMBREE_MAJOR=${embree_VERSION_MAJOR})
# Only the pragma: it links nothing. A sanitizer's checks stop a loop from being vectorized.
target_compile_options(spinney_trace PRIVATE -fopenmp-simd $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
spinney_module(engine STANDS_ON formats build cpu trace)
spinney_module(world STANDS_ON engine USES PkgConfig::spinney_toml)
spinney_module(jobs STANDS_ON world)
target_compile_options(spinney_jobs PRIVATE $<$<CONFIG:Release>:-O1>) # Slow to optimise, and it only delegates.
if(SPINNEY_VULKAN)
  spinney_module(render/vulkan OPTIONAL STANDS_ON list)
  target_include_directories(spinney_vulkan SYSTEM PRIVATE ${SPINNEY_VULKAN_HEADERS})
  spinney_add_shaders(spinney_vulkan)
endif()
if(SPINNEY_WINDOW)
  spinney_module(window OPTIONAL STANDS_ON core USES PkgConfig::spinney_sdl)
endif()
if(SPINNEY_PHYSICS)
  spinney_module(physics OPTIONAL STANDS_ON scene formats USES PkgConfig::spinney_bullet)
endif()

# image/exr_bridge.hpp says why OpenEXR is called through a shared object of our own.
add_library(spinney_exr_bridge MODULE image/program/exr_bridge.cpp)
spinney_configure(spinney_exr_bridge)
target_include_directories(spinney_exr_bridge PRIVATE .)
target_link_libraries(spinney_exr_bridge PRIVATE PkgConfig::spinney_openexr)
target_link_options(spinney_exr_bridge PRIVATE -s LINKER:--as-needed)
# OpenEXR takes the address that pixel (0, 0) would have, which may lie far outside any buffer.
target_compile_options(spinney_exr_bridge PRIVATE -fno-sanitize=all)
spinney_embed(exr_bridge spinney_image)

# The instruction sets to compile. Kernels keep vectors in structs, which rules out the scalable ones. Too
# few processors stop at SSSE3 to pay for it, and the kernels use none of the later additions to AVX-512.
target_compile_definitions(spinney_cpu PUBLIC
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_EMU128|HWY_SCALAR))")

# The common headers are precompiled with other flags than these have.
set_target_properties(spinney_cpu spinney_jobs PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# g++ would copy structs of vectors 16 bytes at a time, and a wider load must then wait for those stores.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(spinney_cpu PRIVATE
    -mmove-max=512 -mstore-max=512 --param=sra-max-scalarization-size-Ospeed=4096)
endif()

# Highway 1.0 marks its NEON functions as needing this extension, and g++ then refuses to inline them
# into a struct's implicit constructor. None of its instructions is used.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_compile_options(spinney_cpu PRIVATE -march=armv8-a+crypto)
endif()

if(SPINNEY_FUZZ)
  foreach(module IN ITEMS effects image formats)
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
target_link_libraries(spinney_bake PRIVATE spinney_assets spinney_geometry spinney_core)
set_target_properties(spinney_bake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT baked_tables.cpp
  COMMAND spinney_bake baked_tables.cpp
  DEPENDS spinney_bake
  COMMENT "Baking the studio and the reflectance table")

get_target_property(importer_folders spinney_formats SPINNEY_VISIBLE_MODULES)
list(TRANSFORM importer_folders PREPEND ${PROJECT_SOURCE_DIR}/include/spinney/ OUTPUT_VARIABLE headers)
list(TRANSFORM importer_folders PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
string(JOIN , importer_libraries ${assimp_VERSION} ${draco_VERSION}
  ${meshoptimizer_VERSION} ${spinney_spng_VERSION} ${spinney_turbojpeg_VERSION}
  ${spinney_webp_VERSION} ${libavif_VERSION} ${spinney_openexr_VERSION} ${spinney_tiff_VERSION})
spinney_source_digest(importer_version.cpp ${importer_libraries} ${importer_folders} ${headers})
add_library(spinney_importer_version OBJECT importer_version.cpp)
spinney_configure(spinney_importer_version)

set(recipe ${PROJECT_SOURCE_DIR}/examples/valley.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipe})
file(READ ${recipe} demo_recipe)
configure_file(jobs/demo_recipe.cpp.in demo_recipe.cpp @ONLY)
add_library(spinney_data OBJECT assets/baked/studio.cpp baked_tables.cpp demo_recipe.cpp)
spinney_configure(spinney_data)
set_target_properties(spinney_data PROPERTIES UNITY_BUILD OFF)
target_link_libraries(spinney_data PRIVATE spinney_core)

spinney_embed_program(importer formats/assimp/program/main.cpp formats spinney_importer_version)
spinney_embed_program(batch_program jobs/batch/program/main.cpp jobs
  spinney_importer_version spinney_data)

target_sources(spinney PRIVATE
  $<TARGET_OBJECTS:spinney_data> $<TARGET_OBJECTS:spinney_importer_version>)
target_include_directories(spinney PRIVATE ${PROJECT_SOURCE_DIR}/src)
