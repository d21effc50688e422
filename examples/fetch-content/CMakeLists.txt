# Configure with -DCRTGEMM_URL=<the git URL of crtgemm>.
cmake_minimum_required(VERSION 3.25)
project(cancel CXX)

include(FetchContent)
FetchContent_Declare(crtgemm GIT_REPOSITORY ${CRTGEMM_URL} GIT_TAG main)
FetchContent_MakeAvailable(crtgemm)

add_executable(cancel ../find-package/cancel.cpp)
target_link_libraries(cancel PRIVATE crtgemm::runtime)
