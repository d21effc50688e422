target_sources(crtgemm_objects PRIVATE
  Arguments.cpp
  Assumptions.cpp
  Interpreter.cpp
  Run.cpp
  Storage.cpp)
