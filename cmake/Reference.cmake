# A script that generates docs/reference.md from the ODS, or with -DCHECK=ON fails if that is stale.
# It takes TBLGEN, the path of mlir-tblgen, and INCLUDE, the folder of MLIR's headers.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

function(generate result source)
  execute_process(COMMAND ${TBLGEN} -I${root} -I${INCLUDE} ${root}/${source} ${ARGN}
                  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "<!--[^\n]*|\\[TOC\\]|\n(Traits|Interfaces|Effects): [^\n]*" "" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

generate(dialect dialect/Ops.td -gen-dialect-doc -dialect=crt)
generate(passes compiler/Passes.td -gen-pass-doc)
set(page "<!-- Generated from the .td files: cmake --build build --target crt_reference -->")
string(REGEX REPLACE "\n\n+" "\n\n" page "${page}${dialect}\n\n## Passes\n${passes}")

if(CHECK)
  file(READ ${root}/docs/reference.md current)
  if(NOT current STREQUAL page)
    message(FATAL_ERROR "docs/reference.md is stale; build the target crt_reference")
  endif()
else()
  file(WRITE ${root}/docs/reference.md "${page}")
endif()
