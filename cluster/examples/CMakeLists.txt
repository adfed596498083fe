add_library(spread STATIC spread.c)
target_link_libraries(spread PUBLIC oclab::opencl cluster-extensions)

foreach(name cipher factors heat scatter)
  oclab_add_program(dist-${name} SOURCES ${name}.c KERNEL dist-${name} LIBRARIES spread)
endforeach()

find_package(PNG 1.6 QUIET)
oclab_require(PNG_FOUND dist-trace libpng-dev)
if(PNG_FOUND)
  oclab_add_program(dist-trace SOURCES trace.c KERNEL dist-trace LIBRARIES spread PNG::PNG)
endif()
