file(GLOB sources CONFIGURE_DEPENDS *.c)
oclab_add_program(
  oclab-run
  SOURCES ${sources}
  LIBRARIES oclab-arguments oclab-limits
  COMPONENT tools
  ORDER 600
  DEMO "A kernel with no host program"
       "echo 'kernel void twice(global int *v) { v[get_global_id(0)] *= 2\\; }' >twice.cl"
       "oclab-run twice.cl --set v=iota:8 --print v")
