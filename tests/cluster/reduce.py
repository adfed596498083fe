"""Arrays, an element-wise kernel and reductions in PyOpenCL, checked against NumPy."""

import numpy
import pyopencl
import pyopencl.array
from pyopencl.reduction import ReductionKernel

platform = pyopencl.get_platforms()[0]
context = pyopencl.Context(platform.get_devices()[-1:])
queue = pyopencl.CommandQueue(context)

a, b = numpy.random.default_rng(1).integers(-1000, 1000, (2, 100_003))
a_there, b_there = (pyopencl.array.to_device(queue, values) for values in (a, b))
dot = ReductionKernel(
    context, numpy.int64, "0", "a + b", "x[i] * y[i]", "const long *x, const long *y"
)

assert numpy.array_equal((a_there + b_there).get(), a + b)
assert dot(a_there, b_there).get() == a @ b
print(platform.name, "agrees with NumPy")
