# The oldest versions that work are Debian 12's. scripts/packages.txt names the packages.

find_package(PkgConfig REQUIRED)

# The library is static, so its users link these too. The two macros note each one for the installed
# spinneyConfig.cmake and spinney.pc.
set(spinney_find_lines "")
set(spinney_pkg_modules "")

macro(spinney_links_package name)
  find_package(${name} ${ARGN} REQUIRED)
  string(APPEND spinney_find_lines "find_dependency(${name} ${ARGN})\n")
endmacro()

# It makes the target PkgConfig::spinney_<name>, whose prefix keeps it apart from a user's own.
macro(spinney_links_pkg_module name module)
  pkg_check_modules(spinney_${name} REQUIRED IMPORTED_TARGET ${module})
  string(APPEND spinney_find_lines "spinney_find_pkg_module(${name} ${module})\n")
  string(REPLACE ">=" " >= " spinney_requirement ${module})
  list(APPEND spinney_pkg_modules ${spinney_requirement})
endmacro()

# For a library that is opened on first use. Besides PkgConfig::spinney_<name>, it makes the target
# spinney_<name>, which knows the soname: the file's name up to its major version.
macro(spinney_opens_pkg_module name module)
  pkg_check_modules(spinney_${name} REQUIRED IMPORTED_TARGET ${module})
  list(GET spinney_${name}_LINK_LIBRARIES 0 spinney_library_file)
  file(REAL_PATH ${spinney_library_file} spinney_library_file)
  if(NOT spinney_library_file MATCHES "([^/]+[.]so[.][0-9]+)[.0-9]*$")
    message(FATAL_ERROR "${spinney_library_file} is not a shared library with a version")
  endif()
  add_library(spinney_${name} SHARED IMPORTED)
  set_target_properties(spinney_${name} PROPERTIES
    IMPORTED_CONFIGURATIONS NONE
    IMPORTED_LOCATION_NONE ${spinney_library_file}
    IMPORTED_SONAME_NONE ${CMAKE_MATCH_1}
    INTERFACE_INCLUDE_DIRECTORIES "${spinney_${name}_INCLUDE_DIRS}")
endmacro()

spinney_links_package(glm 0.9.9)
spinney_links_package(fmt 9)
spinney_links_package(pugixml 1.13)
spinney_links_package(simdjson) # Asked for a version, it accepts no other minor one.
spinney_links_package(TBB 2021)
list(APPEND spinney_pkg_modules glm "fmt >= 9" "pugixml >= 1.13" "simdjson >= 3" "tbb >= 2021")

spinney_links_package(draco) # Its pkg-config file has wrong paths in Debian 13.
spinney_links_package(meshoptimizer)
spinney_links_package(Threads)
set(spinney_flags_without_pkg_module "-ldraco -lmeshoptimizer -ldl -pthread")

spinney_links_pkg_module(deflate libdeflate>=1.14)
spinney_links_pkg_module(highway libhwy>=1.0.3)
spinney_links_pkg_module(minizip minizip>=1.1)
spinney_links_pkg_module(spng spng>=0.7)
spinney_links_pkg_module(stb stb)
spinney_links_pkg_module(toml tomlplusplus>=3.3)
spinney_links_pkg_module(turbojpeg libturbojpeg>=2.1)
spinney_links_pkg_module(utf8proc libutf8proc>=2.5)
spinney_links_pkg_module(webp libwebp>=1.2)
spinney_links_pkg_module(zstd libzstd>=1.5)

# Only their headers are used: the first five are opened on first use, and xxHash is inlined.
find_package(assimp 5.2 REQUIRED)
find_package(embree 4 QUIET)
if(NOT embree_FOUND)
  find_package(embree 3.13 REQUIRED)
endif()
find_package(libavif REQUIRED)
spinney_opens_pkg_module(openexr OpenEXR>=3.1)
spinney_opens_pkg_module(tiff libtiff-4>=4.5)
set(spinney_opened_libraries "")
foreach(library IN ITEMS assimp::assimp avif embree spinney_openexr spinney_tiff)
  get_target_property(configuration ${library} IMPORTED_CONFIGURATIONS)
  list(GET configuration 0 configuration)
  get_target_property(spinney_library_file ${library} IMPORTED_LOCATION_${configuration})
  file(REAL_PATH ${spinney_library_file} spinney_library_file)
  list(APPEND spinney_opened_libraries ${spinney_library_file})
endforeach()
pkg_check_modules(spinney_xxhash REQUIRED libxxhash>=0.8)

if(SPINNEY_PHYSICS)
  # In doubles, so that bodies far from the origin rest as they do near it.
  pkg_check_modules(spinney_bullet REQUIRED IMPORTED_TARGET bullet-float64>=3.24)
endif()

if(SPINNEY_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 2.10 CONFIG REQUIRED)
endif()

if(SPINNEY_VULKAN)
  find_path(SPINNEY_VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
  find_program(SPINNEY_GLSLC glslc REQUIRED)
endif()

if(SPINNEY_WINDOW)
  pkg_check_modules(spinney_sdl REQUIRED IMPORTED_TARGET sdl2>=2.26)
endif()
