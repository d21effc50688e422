# Libraries of the tools and the tests. The runtime needs none of them.
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)
pkg_check_modules(GMPXX REQUIRED IMPORTED_TARGET gmpxx)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)

# GMP's C++ classes live almost wholly in their header. Linking the small rest statically lets the
# tools and tests run on a GPU machine that has only the C library.
find_library(GMPXX_ARCHIVE libgmpxx.a HINTS ${GMPXX_LIBDIR})
if(GMPXX_ARCHIVE)
  set_property(TARGET PkgConfig::GMPXX
    PROPERTY INTERFACE_LINK_LIBRARIES ${GMPXX_ARCHIVE} PkgConfig::GMP)
endif()

if(CRTGEMM_BUILD_TESTS)
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()
