# Writes to OUTPUT the source of the function built_in_<NAME>, which gives the executable PROGRAM.

cmake_minimum_required(VERSION 3.25)

file(SHA1 ${PROGRAM} digest)
configure_file(${CMAKE_CURRENT_LIST_DIR}/embedded_program.cpp.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
