# cmake -DLOG=<what ptxas -v wrote> -P FindSpills.cmake fails if any kernel spills registers.
# A stack frame is no spill: the exact sums keep an array in one.
file(READ ${LOG} log)
if(log STREQUAL "")
  message("The build had no ptxas")
  return()
endif()

string(REGEX MATCHALL "Function properties for [^\n]*\n[^\n]* spill loads" kernels "${log}")
if(NOT kernels)
  message(FATAL_ERROR "${LOG} describes no kernel")
endif()
list(FILTER kernels EXCLUDE REGEX " 0 bytes spill stores, 0 bytes spill loads")
if(kernels)
  list(JOIN kernels "\n" spills)
  message(FATAL_ERROR "${spills}")
endif()
