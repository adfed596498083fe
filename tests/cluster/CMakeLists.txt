# OpenCL programs that cli/cluster.bats runs under oclab-cluster.
if(NOT TARGET oclab-cluster OR NOT CMOCKA_FOUND)
  return()
endif()

add_library(cluster_fixture STATIC fixture.c)
target_link_libraries(cluster_fixture PUBLIC oclab::opencl cluster-extensions PkgConfig::CMOCKA)
foreach(suite buffers events programs errors relay)
  add_executable(cluster_${suite} ${suite}.c)
  target_link_libraries(cluster_${suite} PRIVATE cluster_fixture)
endforeach()
