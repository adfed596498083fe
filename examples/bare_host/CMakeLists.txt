if(OpenCL_FOUND)
  add_executable(bare_host bare_host.c)
  target_link_libraries(bare_host PRIVATE OpenCL::OpenCL)
endif()
