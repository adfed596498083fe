add_executable(random_bytes random_bytes.c)
target_link_libraries(random_bytes PRIVATE oclab::base)

add_executable(convert_data convert_data.c)
target_link_libraries(convert_data PRIVATE oclab-arguments)

add_library(no_tmpfile MODULE no_tmpfile.c)
target_compile_options(no_tmpfile PRIVATE -fno-sanitize=all)
add_library(signal_at_rename MODULE signal_at_rename.c)
target_compile_options(signal_at_rename PRIVATE -fno-sanitize=all)
add_library(cache_rival MODULE cache_rival.c)
target_compile_options(cache_rival PRIVATE -fno-sanitize=all)

if(TARGET oclab::opencl)
  add_executable(misuse misuse.c)
  target_link_libraries(misuse PRIVATE oclab::opencl)
endif()

# Built here too, so that the compiler's warnings and the linters reach it.
if(TARGET oclab::opencl)
  add_executable(squares ../../examples/student_project/main.c)
  target_link_libraries(squares PRIVATE oclab::opencl)
  oclab_embed_kernel(squares ../../examples/student_project/squares.cl)
endif()

if(TARGET oclab::opencl)
  add_executable(one_block one_block.c)
  target_link_libraries(one_block PRIVATE oclab::opencl)
  oclab_embed_kernel(one_block ../../kernels/sha1.cl)
endif()

find_library(LAPACK lapack)
oclab_require(LAPACK "the test of tripack against LAPACK" liblapack-dev)
if(LAPACK)
  add_executable(lapack_pack lapack_pack.c)
  target_link_libraries(lapack_pack PRIVATE oclab::base "${LAPACK}")
endif()

add_executable(show_observations show_observations.c)
target_link_libraries(show_observations PRIVATE observations)
if(TARGET oclab::opencl)
  add_executable(launch_kernels launch_kernels.c)
  target_link_libraries(launch_kernels PRIVATE oclab::opencl)
endif()

if(TARGET thread_watch)
  add_executable(watch_threads watch_threads.c)
  target_link_libraries(watch_threads PRIVATE thread_watch)
endif()
