# A kernel's arguments from a command line, for our tools. Include it as "arguments/NAME.h".

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(oclab-arguments STATIC ${sources})
target_link_libraries(oclab-arguments PUBLIC oclab-datafile oclab-system m)
