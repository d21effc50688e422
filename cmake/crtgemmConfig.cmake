# What find_package(crtgemm) reads: defines crtgemm::runtime and crtgemm::runtime_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/crtgemmTargets.cmake)
