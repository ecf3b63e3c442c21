# Writes to OUTPUT the source file TEMPLATE, which holds the executable PROGRAM as data.

cmake_minimum_required(VERSION 3.25)

file(SHA1 ${PROGRAM} digest)
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
