/* Calls the library that it is linked with, and then each one that its arguments name. */
#include <dlfcn.h>
#include <unistd.h>

void library_entry(void);

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        void *plugin = dlopen(arguments[i], RTLD_NOW);
        ((void (*)(void))dlsym(plugin, "library_entry"))();
        dlclose(plugin);
    }
    if (chdir("/") == 0)
        library_entry();
    return 0;
}
