# oclab-run, oclab-inspect, the Oclgrind plugin that watches a program's kernels, and the library
# that reads what it saw.

add_library(observations STATIC observations.c causes.c tally.c)
target_include_directories(observations PUBLIC .)
target_link_libraries(observations PUBLIC oclab::base)

add_subdirectory(plugin)
if(OpenCL_FOUND)
  add_subdirectory(run)
  add_subdirectory(report)
endif()
if(TARGET oclab-inspect AND TARGET oclab-oclgrind-plugin)
  add_dependencies(oclab-inspect oclab-oclgrind-plugin)
endif()
