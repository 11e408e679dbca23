#include "capture/libdw.h"

#include <dlfcn.h>

bool libdw_load(Libdw *libdw, whyseq_error **error)
{
    void *library = dlopen("libdw.so.1", RTLD_LAZY);
#define FIND(function) &&(libdw->function = dlsym(library, #function))
    return (library LIBDW_FUNCTIONS(FIND)) ||
           fail(error, WHYSEQ_ERROR_SYSTEM,
                "cannot name the program's functions: %s; install libdw1", dlerror());
#undef FIND
}
