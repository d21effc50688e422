# The dialect, the passes and the compiler's tools, on text. To run some: lit -v build/test/lit/dialect
find_program(CRTGEMM_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${CRTGEMM_LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})

foreach(target sm_90a sm_80)
  add_test(NAME spills.${target}
           COMMAND ${CMAKE_COMMAND} -DLOG=${PROJECT_BINARY_DIR}/catalogue/${target}.o.log
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/FindSpills.cmake)
  set_tests_properties(spills.${target} PROPERTIES SKIP_REGULAR_EXPRESSION "The build had no ptxas")
endforeach()

list(GET MLIR_INCLUDE_DIRS 0 mlir_headers)
set(tools -DTBLGEN=$<TARGET_FILE:mlir-tblgen> -DINCLUDE=${mlir_headers})
set(script ${PROJECT_SOURCE_DIR}/cmake/Reference.cmake)
add_custom_target(crt_reference COMMAND ${CMAKE_COMMAND} ${tools} -P ${script} VERBATIM)
add_test(NAME docs.reference COMMAND ${CMAKE_COMMAND} ${tools} -DCHECK=ON -P ${script})
