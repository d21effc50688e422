# Finds MLIR and gives it to the compiler's targets alone, so that none of it reaches the runtime.
find_package(MLIR 22.1 CONFIG PATHS /usr/lib/llvm-22)
if(NOT MLIR_FOUND)
  message(FATAL_ERROR "crtgemm generates its kernels with MLIR 22. Install it (Debian: libmlir-22-dev "
                      "mlir-22-tools llvm-22-dev), set MLIR_DIR, or set CRTGEMM_PREBUILT_KERNELS.")
endif()

add_library(crt_mlir INTERFACE)
target_include_directories(crt_mlir SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS}
                                                     ${PROJECT_BINARY_DIR}/generated)
target_include_directories(crt_mlir INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(crt_mlir INTERFACE MLIR LLVM)
# The compiler's time goes into MLIR and LLVM, so optimising its own code only slows the build.
target_compile_options(crt_mlir INTERFACE -O0)
target_compile_definitions(crt_mlir INTERFACE NDEBUG)

# crt_tablegen(<target> <file.td> <output> <flag>...) generates generated/<folder>/<output>.
function(crt_tablegen target source output)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(path ${PROJECT_BINARY_DIR}/generated/${folder}/${output})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated/${folder})
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(
    OUTPUT ${path}
    COMMAND mlir-tblgen ${ARGN} ${includes} -I${PROJECT_SOURCE_DIR} --write-if-changed
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${path} -d ${path}.d
    DEPENDS ${source}
    DEPFILE ${path}.d)
  target_sources(${target} PRIVATE ${path})
endfunction()
