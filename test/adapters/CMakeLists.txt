# The public C++ headers, in the oldest standard that they support.
function(crt_add_adapter_test name)
  cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES")
  add_executable(crt-${name}-test ${TEST_SOURCES})
  set_target_properties(crt-${name}-test PROPERTIES CXX_STANDARD 17)
  target_compile_options(crt-${name}-test PRIVATE -O0)
  target_link_libraries(crt-${name}-test PRIVATE crtgemm::runtime GTest::gtest_main ${TEST_LIBRARIES})
  add_test(NAME adapters.${name} COMMAND crt-${name}-test)
endfunction()

crt_add_adapter_test(gmp SOURCES ContextTest.cpp GmpTest.cpp LIBRARIES PkgConfig::GMP)
if(TARGET crt_flint)
  crt_add_adapter_test(flint SOURCES FlintTest.cpp LIBRARIES crt_flint)
endif()
if(TARGET crt_qd)
  crt_add_adapter_test(qd SOURCES QdTest.cpp LIBRARIES crt_qd)
endif()

set(CRTGEMM_OTHER_FLINT "" CACHE PATH "The prefix of another version of FLINT, with its GMP, to test too")
if(CRTGEMM_OTHER_FLINT)
  crt_add_adapter_test(other-flint SOURCES FlintTest.cpp
    LIBRARIES ${CRTGEMM_OTHER_FLINT}/lib/libflint.so ${CRTGEMM_OTHER_FLINT}/lib/libgmp.so)
  target_include_directories(crt-other-flint-test SYSTEM PRIVATE ${CRTGEMM_OTHER_FLINT}/include)
endif()
