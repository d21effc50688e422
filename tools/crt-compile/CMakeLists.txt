add_executable(crt-compile Main.cpp)
target_link_libraries(crt-compile PRIVATE crt_compiler)
target_precompile_headers(crt-compile REUSE_FROM crt_compiler)
