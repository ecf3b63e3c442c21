# Fails if a file under ROOT includes what it may not. RULES lists, for each module, the modules that
# it sees, as in "core=core,assets=assets+core".
#
#   - A module includes only the modules that it sees.
#   - Public headers include only public headers, GLM and the standard library.
#   - Examples include only public headers, and the programs also core's helpers.

cmake_minimum_required(VERSION 3.25)

string(REPLACE "," ";" rules "${RULES}")
foreach(rule IN LISTS rules)
  string(REGEX MATCH "^(.*)=(.*)$" _ "${rule}")
  list(APPEND modules ${CMAKE_MATCH_1})
  string(REPLACE "+" ";" seen_by_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
endforeach()

file(GLOB_RECURSE files RELATIVE ${ROOT}
  ${ROOT}/apps/*pp ${ROOT}/examples/*pp ${ROOT}/include/*pp ${ROOT}/src/*pp)
if(NOT files)
  message(FATAL_ERROR "There is no code under ${ROOT}")
endif()

foreach(file IN LISTS files)
  set(owner "")
  if(file MATCHES "^(src|include/spinney)/([^/]+)/")
    set(owner ${CMAKE_MATCH_2})
  endif()
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" header "${line}")
    set(module "")
    if(header MATCHES "^(spinney/)?([^/]+)/" AND CMAKE_MATCH_2 IN_LIST modules)
      set(module ${CMAKE_MATCH_2})
    endif()

    if(header MATCHES "\\.\\./")
      message(SEND_ERROR "${file}: ${header} climbs out of its folder")
    elseif(owner AND module AND NOT module IN_LIST seen_by_${owner})
      message(SEND_ERROR "${file}: ${owner} does not stand on ${module}")
    elseif(owner AND header STREQUAL "spinney/spinney.hpp")
      message(SEND_ERROR "${file}: a module may not include all of the library")
    elseif(file MATCHES "^include/" AND NOT header MATCHES "^(spinney/|glm/|[a-z_]+$)")
      message(SEND_ERROR "${file}: a public header may not include ${header}")
    elseif(NOT owner AND module AND NOT header MATCHES "^spinney/"
        AND NOT (file MATCHES "^apps/" AND module STREQUAL "core"))
      message(SEND_ERROR "${file}: ${header} is private to the library")
    endif()
  endforeach()
endforeach()
