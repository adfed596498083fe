# Measures what a device can do at best, for oclab-run, the lessons and the benchmarks.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(oclab-limits STATIC ${sources})
target_include_directories(oclab-limits PUBLIC .)
target_link_libraries(oclab-limits PUBLIC oclab::opencl)
oclab_embed_kernel(oclab-limits copy_limit.cl)
oclab_embed_kernel(oclab-limits flop_limit.cl)
oclab_embed_kernel(oclab-limits read_limit.cl)
