"""Usage: overlap.py TYPE ORIGIN SHIFT

Copies 64 ints within one buffer, and prints the buffer. The kernel reads through a pointer of TYPE.
It writes to a sub-buffer that starts at byte ORIGIN, from element SHIFT of that.
"""

import sys

import numpy as np
import pyopencl as cl

pointer_type, origin, shift = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
SOURCE = f"""
kernel void copy({pointer_type} from, global int *to, int shift)
{{
    for (int i = 0; i < 64; i++)
        to[i + shift] = from[i];
}}
"""

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
values = np.arange(128, dtype=np.int32)
whole = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
part = whole.get_sub_region(origin, values.nbytes - origin)
program = cl.Program(context, SOURCE).build(cache_dir=False)
program.copy(queue, (1,), None, whole, part, np.int32(shift))
cl.enqueue_copy(queue, values, whole)
print(*values, sep="\n")
