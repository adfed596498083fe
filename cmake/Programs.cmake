# What the programs need, and the one call that adds one.

find_package(OpenMP QUIET COMPONENTS C)
oclab_require(OpenMP_C_FOUND "everything that uses OpenMP" "gcc, or libomp-dev for clang")
find_package(OpenSSL 1.1 QUIET COMPONENTS Crypto)
oclab_require(OPENSSL_FOUND clsha1 libssl-dev)

# oclab_add_program(NAME SOURCES file... [KERNEL name] [OPENMP] [LIBRARIES target...])
# Builds and installs NAME with its man page. KERNEL embeds kernels/name.cl and links OpenCL.
# The program is left out if OpenCL or OpenMP is needed and missing.
function(oclab_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPENMP" "KERNEL" "SOURCES;LIBRARIES")
  if((arg_KERNEL AND NOT OpenCL_FOUND) OR (arg_OPENMP AND NOT OpenMP_C_FOUND))
    return()
  endif()

  add_executable(${name} ${arg_SOURCES})
  if(arg_KERNEL)
    oclab_embed_kernel(${name} "${PROJECT_SOURCE_DIR}/kernels/${arg_KERNEL}.cl")
    target_link_libraries(${name} PRIVATE oclab::opencl)
  endif()
  if(arg_OPENMP)
    target_link_libraries(${name} PRIVATE OpenMP::OpenMP_C)
  endif()
  target_link_libraries(${name} PRIVATE oclab::base ${arg_LIBRARIES} m)
  install(TARGETS ${name} RUNTIME COMPONENT programs)

  # The program writes its own man page, which a cross-compiled one can't do here.
  if(NOT CMAKE_CROSSCOMPILING)
    set(man_page "${CMAKE_CURRENT_BINARY_DIR}/${name}.1")
    add_custom_command(
      TARGET ${name}
      POST_BUILD
      COMMAND ${name} --man-page > "${man_page}"
      BYPRODUCTS "${man_page}"
      COMMENT "Writing ${name}.1"
      VERBATIM)
    install(
      FILES "${man_page}"
      DESTINATION ${CMAKE_INSTALL_MANDIR}/man1
      COMPONENT programs)
  endif()
endfunction()
