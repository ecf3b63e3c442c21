# Makes the package in python/spinney under the build's folder: the module, and links to the source.
set(package ${PROJECT_BINARY_DIR}/python/spinney)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(spinney_python MODULE WITH_SOABI ${sources})
spinney_configure(spinney_python)
set_target_properties(spinney_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_link_libraries(spinney_python PRIVATE pybind11::headers spinney::physics spinney::vulkan fmt::fmt)
# pybind11 is most of its code, and the time goes in the library.
target_compile_options(spinney_python PRIVATE -O1)
target_link_options(spinney_python PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB old_links ${package}/*.py ${package}/*.pyi)
file(GLOB files CONFIGURE_DEPENDS spinney/*.py spinney/*.pyi spinney/py.typed)
file(REMOVE ${old_links} ${package}/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

if(SPINNEY_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS tests/test_*.py)
  foreach(file IN LISTS tests)
    cmake_path(GET file STEM name)
    add_test(NAME Python.${name} COMMAND Python::Interpreter -B -m pytest -q ${file}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  endforeach()
endif()
