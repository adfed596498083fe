# Finds LLVM 14 or later, and the clang that belongs to it: the library can't read the bitcode of a
# later version. Sets OCLAB_LLVM_FOUND, and OCLAB_CLANG and the others below.
find_program(LLVM_CONFIG llvm-config)
if(NOT LLVM_CONFIG OR CMAKE_CROSSCOMPILING)
  return()
endif()
foreach(question bindir includedir libdir version)
  execute_process(COMMAND "${LLVM_CONFIG}" --${question} OUTPUT_VARIABLE llvm_${question}
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
endforeach()
string(REGEX MATCH "^[0-9]+" OCLAB_LLVM_MAJOR "${llvm_version}")
set(OCLAB_LLVM_LIBDIR "${llvm_libdir}")
find_program(OCLAB_CLANG clang PATHS "${llvm_bindir}" NO_DEFAULT_PATH)
find_path(OCLAB_LLVM_HEADERS llvm-c/Core.h PATHS "${llvm_includedir}" NO_DEFAULT_PATH)
if(OCLAB_CLANG AND OCLAB_LLVM_HEADERS AND OCLAB_LLVM_MAJOR GREATER_EQUAL 14)
  set(OCLAB_LLVM_FOUND TRUE)
endif()
