# Writes spinney.1 from spinney.1.in and the PROGRAM's own help, so that the two cannot disagree.

cmake_minimum_required(VERSION 3.25)

function(help_of result)
  execute_process(COMMAND ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

help_of(overview)
string(REGEX REPLACE "^.*\nCommands:(.*)\nExamples:.*$" "\\1" listed "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" names "${listed}")

set(commands "")
foreach(name IN LISTS names)
  string(STRIP ${name} name)
  help_of(text ${name})
  string(REGEX REPLACE "\nExamples:.*$" "" text "${text}")
  string(REPLACE "\\" "\\e" text "${text}")
  string(REGEX REPLACE "\n  -h,--help[^\n]*" "" text "${text}")
  string(REPLACE "\nOptions:\n\n" "\n" text "${text}")
  string(REPLACE " REQUIRED" "" text "${text}")
  # The help of a long option starts on the next line.
  string(REGEX REPLACE "\n   +" "  " text "${text}")
  string(REGEX REPLACE "\n  ([^ \n]+( [^ \n]+)*)  +" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&" text "${text}")
  string(REGEX REPLACE "\n\n([A-Z][^\n]*):\n" "\n.PP\n.I \\1\n" text "${text}")
  string(REGEX REPLACE "\n+" "\n" text "${text}")
  string(REPLACE "\nUsage: " "\n.PP\n" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(APPEND commands ".SS spinney ${name}\n${text}")
endforeach()
string(STRIP "${commands}" commands)
configure_file(${CMAKE_CURRENT_LIST_DIR}/spinney.1.in spinney.1 @ONLY)
