# The peers and probes that scripts/bench runs. They are not installed.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/bin>)

add_executable(remainder_loop remainder_loop.c)
target_link_libraries(remainder_loop PRIVATE oclab::base)

if(TARGET clsha1)
  add_executable(sha1_rate sha1_rate.c probe.c)
  target_link_libraries(sha1_rate PRIVATE oclab::opencl OpenSSL::Crypto)
  oclab_embed_kernel(sha1_rate ../kernels/sha1.cl)
endif()
