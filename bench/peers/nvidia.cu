// NVIDIA's CUB and cuBLAS. bench/lessons.bash builds this, where there are nvcc and a card.
#include <cub/cub.cuh>
#include <cublas_v2.h>

#include "peer.h"

static void check(int status)
{
    if (status != 0)
        oclab_fail("CUDA gave the error %d", status);
}

template <typename Element> static Element *on_card(size_t bytes)
{
    Element *memory;
    check(cudaMalloc(&memory, bytes));
    return memory;
}

// Times `work` with events, as the lessons do.
template <typename In, typename Out, typename Work> static void repeat(peer_job *job, Work work)
{
    In *input = on_card<In>(job->input_bytes);
    Out *output = on_card<Out>(job->output_bytes);
    check(cudaMemcpy(input, job->input, job->input_bytes, cudaMemcpyHostToDevice));
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    float milliseconds;
    do {
        check(work(input, output)); // keeps the card busy, so that it need not wait for the launch
        check(cudaEventRecord(start));
        check(work(input, output));
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        check(cudaEventElapsedTime(&milliseconds, start, end));
    } while (peer_round(milliseconds / 1e3));
    check(cudaMemcpy(job->output, output, job->output_bytes, cudaMemcpyDeviceToHost));
}

// More than CUB asks for at these sizes. It would refuse if not.
static size_t scratch_bytes = 256 << 20;

static void reduce(peer_job *job)
{
    void *scratch = on_card<char>(scratch_bytes);
    repeat<uint32_t, uint32_t>(job, [=](uint32_t *values, uint32_t *sum) {
        return cub::DeviceReduce::Sum(scratch, scratch_bytes, values, sum, int(job->sides[0]));
    });
}

static void scan(peer_job *job)
{
    void *scratch = on_card<char>(scratch_bytes);
    repeat<uint32_t, uint32_t>(job, [=](uint32_t *values, uint32_t *sums) {
        return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, values, sums,
                                             int(job->sides[0]));
    });
}

struct is_odd {
    __device__ bool operator()(uint32_t value) const
    {
        return value % 2 == 1;
    }
};

static void compact(peer_job *job)
{
    void *scratch = on_card<char>(scratch_bytes);
    int *kept_count = on_card<int>(sizeof(int));
    repeat<uint32_t, uint32_t>(job, [=](uint32_t *values, uint32_t *kept) {
        return cub::DeviceSelect::If(scratch, scratch_bytes, values, kept, kept_count,
                                     int(job->sides[0]), is_odd());
    });
}

static void histogram(peer_job *job)
{
    void *scratch = on_card<char>(scratch_bytes);
    repeat<uint8_t, uint32_t>(job, [=](uint8_t *bytes, uint32_t *bins) {
        return cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, bytes, bins, 257, 0, 256,
                                                   int(job->sides[0]));
    });
}

// cuBLAS stores a matrix by columns, so to it each of ours is its own transpose.
static const float one = 1, zero = 0;

static void transpose(peer_job *job)
{
    int rows = int(job->sides[0]), columns = int(job->sides[1]);
    cublasHandle_t blas;
    check(cublasCreate(&blas));
    repeat<float, float>(job, [=](float *in, float *out) {
        return cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, in, columns, &zero,
                           out, rows, out, rows);
    });
}

// Its default is true FP32, without the tensor cores' shorter floats.
static void multiply(peer_job *job)
{
    int m = int(job->sides[0]), k = int(job->sides[1]), n = int(job->sides[2]);
    cublasHandle_t blas;
    check(cublasCreate(&blas));
    float *b = on_card<float>(sizeof(float) * k * n); // apart from A, so that it is aligned
    check(cudaMemcpy(b, static_cast<const float *>(job->input) + size_t(m) * k,
                     sizeof(float) * k * n, cudaMemcpyHostToDevice));
    repeat<float, float>(job, [=](float *a, float *c) {
        return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
    });
}

const peer peers[] = {{"clreduce", reduce},
                      {"clscan", scan},
                      {"clcompact", compact},
                      {"clhistogram", histogram},
                      {"cltranspose", transpose},
                      {"clmatmul", multiply},
                      {}};
