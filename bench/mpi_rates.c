// Plain MPI between two ranks: the peer that cluster.bash compares a remote device with. Prints a
// round trip in microseconds, then the GB/s from rank 0 to rank 1, and from 1 to 0. Its argument
// is the MiB of a transfer.
#include <oclab/base.h>

#include <mpi.h>
#include <string.h>

enum { TRANSFERS = 15, TRIPS = 3001 };

// Rank 0 sends `out` bytes and gets `back` bytes.
static double median_exchange(int rank, char *bytes, int out, int back, int count)
{
    static double seconds[TRIPS];
    for (int i = 0; i < count; i++) {
        double start = oclab_now();
        if (rank == 0) {
            MPI_Send(bytes, out, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
            MPI_Recv(bytes, back, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else {
            MPI_Recv(bytes, out, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Send(bytes, back, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        }
        seconds[i] = oclab_since(start);
    }
    return oclab_median(seconds, count);
}

int main(int argc, char **argv)
{
    int size = (int)oclab_integer("the size", argv[argc - 1], 1, 1024) << 20;
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    char *bytes = memset(oclab_allocate((size_t)size, 1), rank + 1, (size_t)size);

    double trip = median_exchange(rank, bytes, 1, 1, TRIPS);
    double there = median_exchange(rank, bytes, size, 0, TRANSFERS);
    double back = median_exchange(rank, bytes, 0, size, TRANSFERS);
    if (bytes[size - 1] != 1)
        oclab_fail("the bytes did not arrive");
    if (rank == 0)
        printf("%g %g %g\n", trip * 1e6, size / there / 1e9, size / back / 1e9);
    free(bytes);
    MPI_Finalize();
}
