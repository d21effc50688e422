# What crt-bench, crt-tune and the tests need to play the application's part on a GPU.
add_library(crt_tool_support STATIC Gpu.cpp SharedLibrary.cpp)
target_include_directories(crt_tool_support PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(crt_tool_support PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(crt_tool_support PROPERTIES POSITION_INDEPENDENT_CODE ON)
