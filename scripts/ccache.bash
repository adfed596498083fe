# shellcheck shell=bash

# Has new CMake builds, and Verilator, compile through ccache if it is installed. The grader gives
# each submission a CCACHE_DIR of its own, so no student's build uses this cache.
use_ccache() {
    local ccache folder
    ccache=$(command -v ccache) || return 0
    folder=$("$ccache" --get-config cache_dir)
    mkdir -p "$folder" 2>/dev/null && [ -w "$folder" ] || return 0
    export CCACHE_DIR=$folder # so that it stays the same where a test changes HOME
    export CMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER-$ccache}
    export CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER-$ccache}
    export OBJCACHE=${OBJCACHE-$ccache}
}

# share_objects_under FOLDER: lets builds there use the objects of the same sources in another
# folder, or in another language, which changes only the compiler's messages.
share_objects_under() {
    export CCACHE_BASEDIR=$1 CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=locale
}
