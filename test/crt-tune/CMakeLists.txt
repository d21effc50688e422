add_executable(crt-tune-test TableTest.cpp TunerTest.cpp)
target_link_libraries(crt-tune-test PRIVATE crt_tune_core GTest::gtest_main)
target_compile_options(crt-tune-test PRIVATE -O0)
add_test(NAME crt-tune.unit COMMAND crt-tune-test)

# Both steps for one cheap op, and then the compiler reads the result.
if(NOT CRTGEMM_PREBUILT_KERNELS)
  # The execution tests draw tilings from this module too.
  set_target_properties(crt-candidates-generic PROPERTIES EXCLUDE_FROM_ALL OFF)
  add_test(NAME crt-tune.write COMMAND crt-tune $<TARGET_FILE:crt-candidates-generic> -o tuned.json
                                       --ops scan --seconds 0 --max-size 64)
  add_test(NAME crt-tune.load COMMAND crt-catalogue --target=generic --candidates --ops=scan
                                      --table=tuned.json -o retuned.o)
  set_tests_properties(crt-tune.write PROPERTIES FIXTURES_SETUP tuned_table)
  set_tests_properties(crt-tune.load PROPERTIES FIXTURES_REQUIRED tuned_table)
endif()
