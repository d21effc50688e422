# Each peer that is installed becomes a module, which crt-bench opens if it can.
function(crt_bench_add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 PEER "" "" "SOURCES;LIBRARIES;OPTIONS")
  add_library(crt-bench-${name} MODULE ${PEER_SOURCES})
  set_target_properties(crt-bench-${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
  target_include_directories(crt-bench-${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
  target_link_libraries(crt-bench-${name} PRIVATE crt_tool_support ${PEER_LIBRARIES})
  target_compile_options(crt-bench-${name} PRIVATE ${PEER_OPTIONS})
  add_dependencies(crt-bench crt-bench-${name})
endfunction()

find_package(CUDAToolkit 12 QUIET)
if(TARGET CUDA::cublas AND TARGET CUDA::cublasLt)
  crt_bench_add_peer(cublas SOURCES Cublas.cpp CublasInt8.cpp LIBRARIES CUDA::cublas CUDA::cublasLt)
endif()

find_path(FLINT_INCLUDE_DIR flint/fmpz_mat.h)
find_library(FLINT_LIBRARY flint)
if(FLINT_INCLUDE_DIR AND FLINT_LIBRARY)
  crt_bench_add_peer(flint SOURCES Flint.cpp LIBRARIES ${FLINT_LIBRARY} PkgConfig::GMP)
  target_include_directories(crt-bench-flint SYSTEM PRIVATE ${FLINT_INCLUDE_DIR})
endif()

# The other two do their work in headers, so they are compiled for this processor.
pkg_check_modules(FFLAS QUIET IMPORTED_TARGET openblas fflas-ffpack)
if(FFLAS_FOUND)
  crt_bench_add_peer(fflas SOURCES Fflas.cpp LIBRARIES PkgConfig::FFLAS OPTIONS -march=native)
  # Givaro 4.2 has errors in templates that nothing instantiates, which Clang reports unless it waits.
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    target_compile_options(crt-bench-fflas PRIVATE
      -fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20)
  endif()
endif()

find_path(QD_INCLUDE_DIR qd/dd_real.h)
find_library(QD_LIBRARY qd)
if(QD_INCLUDE_DIR AND QD_LIBRARY)
  # Contraction would break QD's exact sums.
  crt_bench_add_peer(qd SOURCES Qd.cpp LIBRARIES ${QD_LIBRARY} Threads::Threads
    OPTIONS -march=native -ffp-contract=off)
  target_include_directories(crt-bench-qd SYSTEM PRIVATE ${QD_INCLUDE_DIR})
endif()
