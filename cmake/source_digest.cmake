# Cache entries are keyed by a digest of the importers' source, so no change to an importer can
# leave a stale entry in use.

# Adds a rule that writes `importer_version` to `output`: a digest of `libraries`, and of all
# sources at any depth under the folders that follow.
function(spinney_source_digest output libraries)
  list(TRANSFORM ARGN APPEND /*pp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DLIBRARIES=${libraries} "-DSOURCES=${sources}"
      -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${sources}
    COMMENT "Taking the digest of the importers"
    VERBATIM)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(digests "${LIBRARIES}")
  foreach(source IN LISTS SOURCES)
    file(SHA1 ${source} digest)
    string(APPEND digests ${digest})
  endforeach()
  string(SHA1 version "${digests}")
  file(WRITE ${OUTPUT} "namespace spinney {
extern const char* const importer_version;
const char* const importer_version = \"${version}\";
}
")
endif()
