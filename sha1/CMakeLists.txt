if(OPENSSL_FOUND)
  oclab_add_program(
    clsha1
    SOURCES main.c files.c check.c lines.c format.c choose.c host_engine.c device_engine.c batch.c
    KERNEL sha1
    LIBRARIES OpenSSL::Crypto
    OPENMP)
endif()
