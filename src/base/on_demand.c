#include "base/on_demand.h"

#include <dlfcn.h>
#include <string.h>

bool load_library(const char *file, const char *names, void *pointers, whyseq_error **error)
{
    void *library = dlopen(file, RTLD_LAZY);
    for (; *names; names += strlen(names) + 1) {
        void *function = library ? dlsym(library, names) : nullptr;
        if (!function)
            return fail(error, WHYSEQ_ERROR_SYSTEM, "this needs %s; install it (%s)", file,
                        dlerror());
        pointers = mempcpy(pointers, &function, sizeof function);
    }
    return true;
}
