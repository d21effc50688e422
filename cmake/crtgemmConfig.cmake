# What find_package(crtgemm) reads: defines crtgemm::runtime, crtgemm::runtime_static and
# crtgemm_add_kernels.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/crtgemmTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/CrtgemmKernels.cmake)
