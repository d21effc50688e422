add_executable(crt-unit-tests ConverterTest.cpp OpsTest.cpp OverlapTest.cpp PlanTest.cpp ScheduleTest.cpp ThreadPoolTest.cpp
                              VaryingProductTest.cpp VaryingProgressTest.cpp)
target_include_directories(crt-unit-tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
target_link_libraries(crt-unit-tests PRIVATE crtgemm_static GTest::gtest_main GTest::gmock PkgConfig::GMP)
add_test(NAME unit COMMAND crt-unit-tests)
