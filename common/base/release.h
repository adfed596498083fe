// The top CMakeLists.txt reads the version from here.
#ifndef OCLAB_RELEASE_H
#define OCLAB_RELEASE_H

#define OCLAB_VERSION "0.3.0"
#define OCLAB_RELEASE_DATE "2027-01-02"

#ifndef OCLAB_DATA_FROM_BIN
#define OCLAB_DATA_FROM_BIN "../share/oclab"
#endif

#endif
