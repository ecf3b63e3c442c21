# The Debian packages. They are split so that each pulls in only what it needs: the program and the
# library need no X11, GL or Vulkan package.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Spinney project <spinney@spinney.invalid>" CACHE STRING
  "The packages' maintainer, as Name <address>")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

macro(debian_package component)
  cmake_parse_arguments(package "" "NAME;SECTION;TEXT" "DEPENDS;RECOMMENDS;SUGGESTS" ${ARGN})
  string(TOUPPER ${component} upper)
  set(CPACK_DEBIAN_${upper}_PACKAGE_NAME ${package_NAME})
  set(CPACK_DEBIAN_${upper}_PACKAGE_SECTION ${package_SECTION})
  set(CPACK_DEBIAN_${upper}_DESCRIPTION ${package_TEXT})
  list(JOIN package_DEPENDS ", " CPACK_DEBIAN_${upper}_PACKAGE_DEPENDS)
  list(JOIN package_RECOMMENDS ", " CPACK_DEBIAN_${upper}_PACKAGE_RECOMMENDS)
  list(JOIN package_SUGGESTS ", " CPACK_DEBIAN_${upper}_PACKAGE_SUGGESTS)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/${package_NAME} COMPONENT ${component})
endmacro()

# dpkg-shlibdeps cannot see what is opened on first use, so dpkg is asked which packages hold those.
set(opened_libraries "")
foreach(library IN LISTS spinney_opened_libraries)
  execute_process(COMMAND dpkg-query --search ${library} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" package "${owner}")
  list(APPEND opened_libraries ${package})
endforeach()
set(same_version "(= ${PROJECT_VERSION})")

debian_package(library NAME libspinney-dev SECTION libdevel
  TEXT "The C++20 library and its headers, with the CPU and Vulkan renderers."
  DEPENDS ${opened_libraries} libdeflate-dev libdraco-dev libfmt-dev libglm-dev libhwy-dev
    libmeshoptimizer-dev libminizip-dev libpugixml-dev libsimdjson-dev libspng-dev libstb-dev
    libtbb-dev libtomlplusplus-dev libturbojpeg0-dev libutf8proc-dev libwebp-dev libzstd-dev
    pkgconf zlib1g-dev
  SUGGESTS libvulkan1 spinney)
if(TARGET spinney_physics)
  debian_package(physics NAME libspinney-physics-dev SECTION libdevel
    TEXT "Rigid bodies for the library, on Bullet."
    DEPENDS "libspinney-dev ${same_version}" libbullet-dev)
endif()
if(TARGET spinney_window)
  debian_package(window NAME libspinney-window-dev SECTION libdevel
    TEXT "Shows the library's pictures in an SDL2 window."
    DEPENDS "libspinney-dev ${same_version}" libsdl2-dev)
endif()
if(TARGET spinney_cli)
  debian_package(program NAME spinney SECTION graphics
    TEXT "Draws and converts 3D models, with no display or driver."
    DEPENDS ${opened_libraries}
    SUGGESTS ffmpeg libvulkan1 spinney-viewer)
endif()
if(TARGET spinney_viewer)
  debian_package(viewer NAME spinney-viewer SECTION graphics
    TEXT "The window that spinney view opens."
    DEPENDS "spinney ${same_version}"
    SUGGESTS libvulkan1)
endif()
if(TARGET spinney_python)
  math(EXPR next_python "${Python_VERSION_MINOR} + 1")
  debian_package(python NAME python3-spinney SECTION python
    TEXT "Draws 3D scenes and their labels into NumPy arrays, with no display or driver."
    DEPENDS ${opened_libraries} "python3 (>= 3.${Python_VERSION_MINOR}~)"
      "python3 (<< 3.${next_python})" python3-numpy
    RECOMMENDS python3-tqdm
    SUGGESTS libvulkan1 python3-distributed)
endif()

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME spinney-${PROJECT_VERSION})
string(REGEX REPLACE "[][.*+?^$()|]" "\\\\\\0" root_pattern "${PROJECT_SOURCE_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
  "^${root_pattern}/(\\.git|\\.cache|build)(/|$)" "^${root_pattern}/[^/]*\\.png$" /node_modules/)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
