add_test(NAME python COMMAND Python::Interpreter -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES
  ENVIRONMENT_MODIFICATION PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python)
