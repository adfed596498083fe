if(OCLAB_LLVM_FOUND)
  # Linked statically and kept to ourselves: PoCL loads another LLVM, and their symbols would mix.
  execute_process(
    COMMAND "${LLVM_CONFIG}" --link-static --libfiles --system-libs core bitreader target
    OUTPUT_VARIABLE llvm_libraries
    ERROR_QUIET)
  string(REGEX MATCHALL "[^ \n]+" llvm_libraries "${llvm_libraries}")
  list(FILTER llvm_libraries EXCLUDE REGEX "z3|xml2") # which these parts don't use
  find_library(ZLIB z)
endif()
if(llvm_libraries AND ZLIB)
  set(HLS_FOUND TRUE)
endif()
oclab_require(HLS_FOUND oclab-hls "clang, llvm-dev, zlib1g-dev and libzstd-dev")
if(NOT HLS_FOUND OR NOT OpenCL_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS circuit/*.c front/*.c)
add_library(hls STATIC ${sources} tool/model.c tool/tools.c)
target_include_directories(hls PUBLIC circuit front tool)
target_include_directories(hls SYSTEM PRIVATE "${OCLAB_LLVM_HEADERS}")
target_compile_definitions(hls PRIVATE CLANG="${OCLAB_CLANG}")
target_link_libraries(hls PUBLIC oclab::opencl oclab-arguments ${llvm_libraries} stdc++
                                 ${CMAKE_DL_LIBS})
target_link_options(hls PUBLIC LINKER:--exclude-libs,ALL,--gc-sections)

oclab_add_program(
  oclab-hls
  SOURCES tool/arguments.c tool/main.c tool/report.c tool/simulate.c
  LIBRARIES hls
  ORDER 900
  DEMO_NEEDS verilator
  DEMO "A kernel as hardware"
       "oclab-hls compile kernels/task1a.cl -o verilog"
       "oclab-hls simulate kernels/task1a.cl")
oclab_add_program(
  oclab-hls-sha1sum
  SOURCES sha1sum.c
  KERNEL sha1
  LIBRARIES hls
  ORDER 910
  DEMO_NEEDS verilator
  DEMO "SHA-1 as hardware"
       "oclab-hls-sha1sum plaintext.txt && sha1sum plaintext.txt")
