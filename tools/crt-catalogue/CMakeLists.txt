add_executable(crt-catalogue Main.cpp)
target_link_libraries(crt-catalogue PRIVATE crt_compiler)
target_precompile_headers(crt-catalogue REUSE_FROM crt_compiler)
