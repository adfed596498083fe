# oclab_embed_kernel(TARGET FILE) compiles the text of FILE, say kernels/add.cl, into TARGET, whose
# sources then #include "add.cl.h" and pass &add_cl to oclab_kernel().
function(oclab_embed_kernel target file)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  cmake_path(GET file FILENAME name)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE shown)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/OclabEmbed.cmake")

  add_custom_command(
    OUTPUT "${folder}/${name}.h"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DSHOWN=${shown}" "-DOUTPUT=${folder}/${name}.h"
            -P "${script}"
    DEPENDS "${file}" "${script}"
    COMMENT "Embedding ${shown}"
    VERBATIM)
  target_sources(${target} PRIVATE "${folder}/${name}.h")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
