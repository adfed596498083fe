# oclab-inspect is built without the plugin too, so that it can say what is missing.
find_path(jansson_HEADERS jansson.h)
find_library(jansson_LIBRARY jansson)
if(jansson_HEADERS AND jansson_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  set(has_jansson TRUE)
endif()
oclab_require(has_jansson oclab-inspect libjansson-dev)

set(demo_needs oclgrind)
if(NOT TARGET oclab-oclgrind-plugin)
  set(demo_needs liboclgrind-dev) # no command has this name, so the demo asks for it
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
oclab_add_program(
  oclab-inspect
  SOURCES ${sources}
  LIBRARIES observations oclab-system oclab::opencl "${jansson_LIBRARY}"
  NEEDS has_jansson
  COMPONENT tools
  ORDER 610
  DEMO_NEEDS ${demo_needs}
  DEMO "What a kernel would cost on a GPU" "oclab-inspect -- task1a 3 >/dev/null")
if(NOT has_jansson)
  return()
endif()
target_include_directories(oclab-inspect SYSTEM PRIVATE "${jansson_HEADERS}")
foreach(part html css js)
  oclab_embed_kernel(oclab-inspect page/page.${part})
endforeach()

add_library(oclab-group-chooser MODULE preload/group_chooser.c)
set_target_properties(
  oclab-group-chooser
  PROPERTIES PREFIX ""
             OUTPUT_NAME oclab-group-chooser
             LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/oclab-inspect>)
target_include_directories(oclab-group-chooser SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(oclab-group-chooser PRIVATE ${CMAKE_DL_LIBS})
# A program without the sanitizers can't load a library that has them.
target_compile_options(oclab-group-chooser PRIVATE -fno-sanitize=all)
target_link_options(oclab-group-chooser PRIVATE -fno-sanitize=all)
install(TARGETS oclab-group-chooser LIBRARY DESTINATION lib/oclab-inspect COMPONENT tools)
add_dependencies(oclab-inspect oclab-group-chooser)
