# Functions that crt-compile has compiled, against GMP. Tests are named Program*.Test/Backend.
# They share the execution tests' helpers, which are few enough to compile again.
set(support Backend.cpp GuardedBuffer.cpp IntegerMatrix.cpp StoredMatrix.cpp)
list(TRANSFORM support PREPEND ../execution/support/)
add_executable(crt-program-tests Programs.cpp RefusalTest.cpp ValueTest.cpp ${support})
crtgemm_add_kernels(crt-program-tests exact.mlir wrapping.mlir)
crtgemm_add_kernels(crt-program-tests one_target.mlir TARGETS generic MAX_K 8)
target_include_directories(crt-program-tests PRIVATE ../execution)
target_link_libraries(crt-program-tests PRIVATE
  crtgemm_static crt_tool_support GTest::gtest_main PkgConfig::GMPXX)
target_compile_options(crt-program-tests PRIVATE -O1)
target_precompile_headers(crt-program-tests PRIVATE <gmpxx.h> <gtest/gtest.h> <random>)

foreach(backend Generic Avx2 Avx512Vnni CudaHost CudaDevice CudaSm80)
  add_test(NAME program.${backend} COMMAND crt-program-tests --gtest_filter=*/${backend})
  set_tests_properties(program.${backend} PROPERTIES
    SKIP_REGULAR_EXPRESSION "This machine lacks the back end")
endforeach()
