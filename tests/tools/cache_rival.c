// Preloaded, it tells PoCL once that a program is in the cache when it is not, as happens when
// another process removes it to write its own. It leaves the folder `misled` to show that it did.
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
int access(const char *path, int mode)
{
    if (strstr(path, "/program.bc") && mkdir("misled", S_IRWXU) == 0)
        return 0;
    return faccessat(AT_FDCWD, path, mode, 0);
}
