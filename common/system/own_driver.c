#include "own_driver.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *own_file(const char *relative)
{
    const char *expected =
        format("%s/%s", dirname(keep(realpath("/proc/self/exe", NULL))), relative);
    char *path = realpath(expected, NULL);
    if (!path)
        oclab_fail("cannot find %s: %s", oclab_quote(expected).text, strerror(errno));
    return keep(path);
}

// The ICD loader finds drivers through the .icd files of one folder.
list only_driver(const char *folder, const char *driver)
{
    const char *path = format("%s/oclab.icd", folder);
    FILE *file = fopen(path, "w");
    if (!file || fprintf(file, "%s\n", driver) < 0 || fclose(file) != 0)
        oclab_fail("cannot write %s: %s", oclab_quote(path).text, strerror(errno));
    return LIST(format("OCL_ICD_VENDORS=%s", folder), "OCL_ICD_FILENAMES");
}
