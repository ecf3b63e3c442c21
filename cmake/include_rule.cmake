# Fails if a file at any depth under ROOT includes what it may not. RULES lists, for each module's
# folder, the modules that it sees, as in "core=core,geometry=geometry+core".
#
#   - A module includes only the modules that it sees.
#   - Public headers include only public headers, GLM and the standard library.
#   - Programs and examples include only public headers, and the viewer nothing of the command line.

cmake_minimum_required(VERSION 3.25)

string(REPLACE "," ";" rules "${RULES}")
foreach(rule IN LISTS rules)
  string(REGEX MATCH "^(.*)=(.*)$" _ "${rule}")
  list(APPEND modules ${CMAKE_MATCH_1})
  string(REPLACE "+" ";" seen_by_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
endforeach()
list(JOIN modules | any_module)

# The module that a path belongs to, as an #include spells it, or nothing.
function(module_of path result)
  string(REGEX REPLACE "^spinney/render/" "render/list/" path ${path})
  string(REGEX REPLACE "^spinney/vulkan/" "render/vulkan/" path ${path})
  string(REGEX MATCH "^(spinney/)?(${any_module})/" _ ${path})
  set(${result} "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE ${ROOT}
  ${ROOT}/apps/*pp ${ROOT}/examples/*pp ${ROOT}/include/*pp ${ROOT}/src/*pp)
if(NOT files)
  message(FATAL_ERROR "There is no code under ${ROOT}")
endif()

foreach(file IN LISTS files)
  set(owner "")
  if(file MATCHES "^(src|include)/(.*)")
    module_of(${CMAKE_MATCH_2} owner)
    if(NOT owner AND NOT file STREQUAL "include/spinney/spinney.hpp")
      message(SEND_ERROR "${file} is in no module")
    endif()
  endif()
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" header "${line}")
    module_of(${header} module)
    if(header MATCHES "\\.\\./")
      message(SEND_ERROR "${file}: ${header} climbs out of its folder")
    elseif(owner AND module AND NOT module IN_LIST seen_by_${owner})
      message(SEND_ERROR "${file}: ${owner} does not stand on ${module}")
    elseif(owner AND header STREQUAL "spinney/spinney.hpp")
      message(SEND_ERROR "${file}: a module may not include all of the library")
    elseif(file MATCHES "^include/" AND NOT header MATCHES "^(spinney/|glm/|[a-z_]+$)")
      message(SEND_ERROR "${file}: a public header may not include ${header}")
    elseif(NOT owner AND module AND NOT header MATCHES "^spinney/")
      message(SEND_ERROR "${file}: ${header} is private to the library")
    elseif(header MATCHES "^cli/")
      message(SEND_ERROR "${file}: ${header} is private to the command line")
    endif()
  endforeach()
endforeach()
