add_executable(crt-bench-test CaseTest.cpp CheckerTest.cpp)
target_link_libraries(crt-bench-test PRIVATE crt_bench_core GTest::gtest_main)
target_compile_options(crt-bench-test PRIVATE -O0)
add_test(NAME crt-bench.unit COMMAND crt-bench-test)

# The exit status says whether every result, the peers' too, passed its check.
set(smoke crt-bench --device cpu --seconds 0 --sizes 67)
add_test(NAME crt-bench.integers COMMAND ${smoke} --json integers.json
  int128,gram/int128 int64,declared,layout=cr int300,b-bits=20,m=5,k=700 int64,mod=251
  int128,cap=1M int10,varying,column=1000)
add_test(NAME crt-bench.floats COMMAND ${smoke}
  dd f64,rounded/f64 f64,phi=2,to-dd f64,triangular f64,zeros=0.9 f64,grading dd,window=112)
if(TARGET crt_flint)
  add_test(NAME crt-bench.fmpz COMMAND ${smoke} int128,fmpz int10,fmpz,column=1000)
endif()

if(CRTGEMM_BUILD_PYTHON)
  add_test(NAME crt-bench.plot
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/tools/plot_bench.py integers.json -o integers.svg)
  set_tests_properties(crt-bench.integers PROPERTIES FIXTURES_SETUP bench_json)
  set_tests_properties(crt-bench.plot PROPERTIES FIXTURES_REQUIRED bench_json)
endif()
