add_executable(random_kernel random_kernel.c)
target_link_libraries(random_kernel PRIVATE oclab::base)
