find_package(Threads REQUIRED)

# The compiler generates the kernels, one object for each target.
find_program(CRTGEMM_PTXAS ptxas HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin
             DOC "Assembles the GPU kernels; without it they are embedded as PTX")
set(CRTGEMM_TUNING_TABLE "" CACHE FILEPATH "A tuning table to use in place of the built-in one")
set(catalogues "")
foreach(target sm_90a sm_80 avx512vnni avx2 generic)
  set(object ${PROJECT_BINARY_DIR}/catalogue/${target}.o)
  add_custom_command(
    OUTPUT ${object}
    BYPRODUCTS ${object}.log
    COMMAND crt-catalogue --target=${target} -o ${object}
            $<$<BOOL:${CRTGEMM_PTXAS}>:--ptxas=${CRTGEMM_PTXAS}>
            $<$<BOOL:${CRTGEMM_TUNING_TABLE}>:--table=${CRTGEMM_TUNING_TABLE}>
    DEPENDS crt-catalogue ${CRTGEMM_TUNING_TABLE}
    COMMENT "Generating the kernels for ${target}"
    COMMAND_EXPAND_LISTS)
  list(APPEND catalogues ${object})
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/catalogue)
add_custom_target(crt_catalogues DEPENDS ${catalogues})

add_library(
  crtgemm_objects OBJECT
  api/Api.cpp
  backend/Backend.cpp backend/CpuBackend.cpp
  backend/cuda/CudaBackend.cpp backend/cuda/Device.cpp backend/cuda/Driver.cpp
  backend/cuda/Transfers.cpp
  plan/Catalogue.cpp plan/Cost.cpp plan/Ends.cpp plan/Methods.cpp plan/Plan.cpp plan/Queue.cpp
  plan/Scaling.cpp plan/Schedule.cpp plan/Tables.cpp plan/Workspace.cpp
  product/Arguments.cpp product/Call.cpp product/Context.cpp product/FloatProduct.cpp
  product/FloatScan.cpp product/IntegerProduct.cpp
  support/HostCopy.cpp support/ThreadPool.cpp support/View.cpp)
add_subdirectory(varying)
target_include_directories(crtgemm_objects PRIVATE . include)
target_compile_definitions(crtgemm_objects PRIVATE CRTGEMM_VERSION="${PROJECT_VERSION}")
# The choice of scales must come out the same on every host.
target_compile_options(crtgemm_objects PRIVATE -ffp-contract=off)
set_target_properties(crtgemm_objects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

foreach(kind static shared)
  string(TOUPPER ${kind} type)
  add_library(crtgemm_${kind} ${type} $<TARGET_OBJECTS:crtgemm_objects> ${catalogues})
  add_dependencies(crtgemm_${kind} crt_catalogues)
  set_target_properties(crtgemm_${kind} PROPERTIES OUTPUT_NAME crtgemm LINKER_LANGUAGE CXX)
  target_include_directories(crtgemm_${kind} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(crtgemm_${kind} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()
set_target_properties(crtgemm_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_options(crtgemm_shared PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/Exports.map)
