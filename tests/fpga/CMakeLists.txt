foreach(generator random_kernel random_bus_kernel)
  add_executable(${generator} ${generator}.c expressions.c)
  target_link_libraries(${generator} PRIVATE oclab::base)
endforeach()
