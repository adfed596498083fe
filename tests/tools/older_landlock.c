// Preloaded into the grader, it makes Linux seem to have the version of Landlock that LANDLOCK_ABI
// gives, or none for 0. The grader then asks for no more than such a kernel could do.
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>

long syscall(long number, ...);

long syscall(long number, ...)
{
    long arguments[6];
    va_list given;
    va_start(given, number);
    for (int i = 0; i < 6; i++)
        arguments[i] = va_arg(given, long);
    va_end(given);

    long (*real)(long, ...) = __extension__(long (*)(long, ...)) dlsym(RTLD_NEXT, "syscall");
    long result = real(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                       arguments[5]);
    const char *setting = getenv("LANDLOCK_ABI");
    if (number != SYS_landlock_create_ruleset || arguments[0] != 0 || !setting)
        return result;
    long abi = strtol(setting, NULL, 10);
    if (abi > 0)
        return result < abi ? result : abi;
    errno = ENOSYS;
    return -1;
}

// It is for the grader alone, and not for the compilers that the grader starts.
__attribute__((constructor)) static void spare_children(void)
{
    unsetenv("LD_PRELOAD");
}
