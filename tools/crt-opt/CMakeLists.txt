add_executable(crt-opt Main.cpp)
target_link_libraries(crt-opt PRIVATE crt_compiler)
target_precompile_headers(crt-opt REUSE_FROM crt_compiler)
