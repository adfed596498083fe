# The lessons' peers. One whose library is missing is left out, and scripts/bench says so.

add_library(peer STATIC peer.c)
target_link_libraries(peer PUBLIC oclab::base m)

add_executable(peer_plain_c plain_c.c)
target_link_libraries(peer_plain_c PRIVATE peer)

find_library(OPENBLAS_LIBRARY openblas)
if(OPENBLAS_LIBRARY)
  add_executable(peer_openblas openblas.c)
  target_link_libraries(peer_openblas PRIVATE peer "${OPENBLAS_LIBRARY}")
endif()

find_library(CLBLAST_LIBRARY clblast)
if(CLBLAST_LIBRARY AND OpenCL_FOUND)
  add_executable(peer_clblast clblast.c)
  target_link_libraries(peer_clblast PRIVATE peer oclab-limits "${CLBLAST_LIBRARY}")
endif()

# This takes long to compile, so only scripts/bench asks for it.
find_path(BOOST_COMPUTE_HEADERS boost/compute.hpp)
if(BOOST_COMPUTE_HEADERS AND OpenCL_FOUND AND CMAKE_CXX_COMPILER_LOADED)
  add_executable(peer_boost_compute EXCLUDE_FROM_ALL boost_compute.cpp)
  target_include_directories(peer_boost_compute SYSTEM PRIVATE "${BOOST_COMPUTE_HEADERS}")
  target_link_libraries(peer_boost_compute PRIVATE peer oclab::opencl)
endif()
