list(TRANSFORM GLM PREPEND -I)
foreach(case IN ITEMS RIGHT WRONG)
  execute_process(
    COMMAND ${COMPILER} -std=c++20 -fsyntax-only -I${ROOT}/include ${GLM} "-DSTATEMENT=${${case}}"
            -x c++ ${CMAKE_CURRENT_LIST_DIR}/statement.cpp.in
    RESULT_VARIABLE failed_${case}
    ERROR_VARIABLE errors_${case})
endforeach()
if(failed_RIGHT)
  message(FATAL_ERROR "${RIGHT} should compile:\n${errors_RIGHT}")
elseif(NOT failed_WRONG)
  message(FATAL_ERROR "${WRONG} should not compile")
endif()
