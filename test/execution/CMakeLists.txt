# Products through the public C API, against GMP and MPFR. Tests are named Suite.Test/Backend, and
# suites begin with Integer, Float or Api: --gtest_filter='Integer*/Cuda*' picks one kind.
# The randomised tests read their number of cases from CRT_TEST_CASES, and their first seed from
# CRT_TEST_SEED.
add_executable(crt-execution-tests
  ApiContextTest.cpp
  ApiErrorTest.cpp
  ApiReportTest.cpp
  FloatAccuracyTest.cpp
  FloatRandomTest.cpp
  FloatRangeTest.cpp
  FloatReproducibilityTest.cpp
  FloatScalarTest.cpp
  FloatWindowTest.cpp
  IntegerAccumulationTest.cpp
  IntegerDeviceTest.cpp
  IntegerGramTest.cpp
  IntegerModulusTest.cpp
  IntegerRandomTest.cpp
  IntegerRangeTest.cpp
  IntegerStorageTest.cpp
  IntegerVaryingTest.cpp
  IntegerWidthTest.cpp
  IntegerWorkspaceTest.cpp
  support/Backend.cpp
  support/Call.cpp
  support/Exact.cpp
  support/FloatMatrix.cpp
  support/FloatOracle.cpp
  support/FloatProduct.cpp
  support/GuardedBuffer.cpp
  support/IntegerMatrix.cpp
  support/IntegerProduct.cpp
  support/StoredMatrix.cpp)
target_include_directories(crt-execution-tests PRIVATE .)
target_link_libraries(crt-execution-tests PRIVATE
  crtgemm_static crt_tool_support GTest::gtest_main PkgConfig::MPFR PkgConfig::GMP)
# The time goes into GMP and the library; optimising the tests harder only slows the build.
target_compile_options(crt-execution-tests PRIVATE -O1)
target_precompile_headers(crt-execution-tests PRIVATE <gmpxx.h> <gtest/gtest.h> <random>)

# One process for each back end, since starting CUDA takes longer than most tests do.
foreach(backend Generic Avx2 Avx512Vnni CudaHost CudaDevice CudaSm80)
  add_test(NAME execution.${backend} COMMAND crt-execution-tests --gtest_filter=*/${backend})
  set_tests_properties(execution.${backend} PROPERTIES
    SKIP_REGULAR_EXPRESSION "This machine lacks the back end")
endforeach()
add_test(NAME execution.Context COMMAND crt-execution-tests --gtest_filter=-*/*)
