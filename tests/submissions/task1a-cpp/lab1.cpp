#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <iostream>

int main()
{
    int n = 0;
    std::cout << "Number?" << std::endl;
    if (!(std::cin >> n) || n < 1 || n > 100) {
        std::cerr << "Invalid input\n";
        return 1;
    }

    cl::Program program(std::string("kernel void fill(int n, global int *out)"
                                    "{ out[get_global_id(0)] = 3 + n * get_global_id(0); }"),
                        true);
    std::vector<int> values(512);
    cl::Buffer buffer(CL_MEM_WRITE_ONLY, sizeof(int) * values.size());
    cl::KernelFunctor<int, cl::Buffer>(program, "fill")(cl::EnqueueArgs(cl::NDRange(512)), n,
                                                        buffer);
    cl::copy(buffer, values.begin(), values.end());
    for (int value : values)
        std::cout << value << '\n';
}
