add_executable(example-gram gram.c)
set_target_properties(example-gram PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(example-gram PRIVATE crtgemm_shared PkgConfig::GMP)
add_test(NAME examples.gram COMMAND example-gram)

add_executable(example-hilbert hilbert.cpp)
target_link_libraries(example-hilbert PRIVATE crtgemm_shared)
add_test(NAME examples.hilbert COMMAND example-hilbert)
