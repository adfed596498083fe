# The peers and probes that scripts/bench runs. They are not installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/bin>)

add_executable(remainder_loop remainder_loop.c)
target_link_libraries(remainder_loop PRIVATE oclab::base)
