oclab_add_program(
  tripack
  SOURCES main.c matrix.c table.c row.c cells.c lines.c value.c
  KERNEL tripack
  ORDER 110
  SAMPLES "tripack matrix.txt"
          "tripack --unpack numbers"
  LARGE_SAMPLES "tripack --unpack numbers >unpacked && tripack unpacked"
                "tripack --map 3200"
  DEMO "Gather and scatter"
       "tripack matrix.txt"
       "tripack matrix.txt | tripack --unpack"
  SCREENSHOT "cat matrix.txt" "tripack matrix.txt" "tripack --map 3")
