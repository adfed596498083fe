# Files of numbers, for the tools, the lessons and tripack. Include it as "datafile/datafile.h".

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(oclab-datafile STATIC ${sources})
target_include_directories(oclab-datafile PUBLIC ..)
target_link_libraries(oclab-datafile PUBLIC oclab::base m)

include(Libraries.cmake)
link_datafile_libraries(oclab-datafile)
