# What is installed. Each component is one Debian package, which debian.cmake describes.

include(CMakePackageConfigHelpers)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spinney)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A .pc file finds the prefix from its own place, so that an installed tree can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  OUTPUT_VARIABLE prefix_from_pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
  OUTPUT_VARIABLE include_from_prefix)

function(install_library target component requires flags)
  install(TARGETS ${target} EXPORT ${target} COMPONENT ${component}
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${target} NAMESPACE spinney:: FILE ${target}_targets.cmake
    DESTINATION ${cmake_folder} COMPONENT ${component})
  string(REPLACE _ - name ${target})
  configure_file(library.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
    DESTINATION ${pkgconfig_folder} COMPONENT ${component})
endfunction()

function(install_optional_library name component requires)
  if(TARGET spinney_${name})
    install_library(spinney_${name} ${component} "spinney = ${PROJECT_VERSION}${requires}" "")
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/spinney/${name}
      DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/spinney COMPONENT ${component})
  endif()
endfunction()

list(JOIN spinney_pkg_modules ", " requires)
install_library(spinney library "${requires}" "${spinney_flags_without_pkg_module}")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/spinney
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT library
  PATTERN physics EXCLUDE PATTERN vulkan EXCLUDE PATTERN window EXCLUDE)
install_optional_library(vulkan library "")
install_optional_library(physics physics ", bullet-float64 >= 3.24")
install_optional_library(window window ", sdl2 >= 2.26")

configure_file(spinneyConfig.cmake.in spinneyConfig.cmake @ONLY)
# A project that asks for 1.0 builds on, unless it uses one of the few names in the changelog.
write_basic_package_version_file(spinneyConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spinneyConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/spinneyConfigVersion.cmake
  DESTINATION ${cmake_folder} COMPONENT library)

if(TARGET spinney_cli)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
  install(TARGETS spinney_cli)
  install(PROGRAMS spinney-thumbnailer TYPE BIN)
  install(FILES ${PROJECT_BINARY_DIR}/apps/spinney.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES completion.bash RENAME spinney
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES spinney.thumbnailer DESTINATION ${CMAKE_INSTALL_DATADIR}/thumbnailers)
  install(FILES mime_types.xml RENAME spinney.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
  install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
    ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC
    PATTERN CMakeLists.txt EXCLUDE)
endif()

if(TARGET spinney_viewer)
  install(TARGETS spinney_viewer COMPONENT viewer)
endif()

# Only for Debian's package: under another prefix, it is pip that knows where Python looks.
if(TARGET spinney_python)
  set(python_part DESTINATION lib/python3/dist-packages/spinney COMPONENT python EXCLUDE_FROM_ALL)
  install(TARGETS spinney_python ${python_part})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/python/spinney/ ${python_part} PATTERN __pycache__ EXCLUDE)
  # For wheel/backend.py, since no linker's list names these.
  list(JOIN spinney_opened_libraries "\n" lines)
  file(CONFIGURE OUTPUT opened_libraries.txt CONTENT "${lines}\n")
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(debian.cmake)
endif()
