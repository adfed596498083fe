# A project of your own. Copy this folder, and change main.c and squares.cl.
cmake_minimum_required(VERSION 3.21)
project(squares LANGUAGES C)

set(OCLAB_URL
    ""
    CACHE STRING "oclab's git URL. Leave it empty to use an installed copy")
if(OCLAB_URL)
  include(FetchContent)
  FetchContent_Declare(
    oclab
    GIT_REPOSITORY "${OCLAB_URL}"
    GIT_TAG main)
  FetchContent_MakeAvailable(oclab)
else()
  find_package(oclab 0.1 REQUIRED)
endif()

add_executable(squares main.c)
target_link_libraries(squares PRIVATE oclab::opencl)
oclab_embed_kernel(squares squares.cl)
