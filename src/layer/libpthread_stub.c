/*
 * A stand-in for libpthread.so.0 that the layer is linked against, and that is never loaded.
 * From glibc 2.34 these functions are in libc under new versions. Before that they are in
 * libpthread, and before 2.30 a versioned symbol must be in the very file that the linker saw.
 * Through this file the layer asks for libpthread, and for the functions without a version.
 */
#define STAND_IN(name)                                      \
    __attribute__((visibility("default"))) void name(void); \
    void name(void)                                         \
    {                                                       \
    }

STAND_IN(pthread_create)
STAND_IN(pthread_detach)
STAND_IN(pthread_getspecific)
STAND_IN(pthread_key_create)
STAND_IN(pthread_setspecific)
STAND_IN(pthread_sigmask)
