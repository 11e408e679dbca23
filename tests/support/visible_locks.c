/* GLib builds its locks on futexes, which ThreadSanitizer cannot see. These stand in front of
 * GLib's functions and tell it. */
#include <glib.h>

#if g_macro__has_feature(thread_sanitizer)
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

#define GLIBS_OWN(function) ((typeof(&(function)))dlsym(RTLD_NEXT, #function))

void g_mutex_lock(GMutex *mutex)
{
    GLIBS_OWN(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex)
{
    gboolean locked = GLIBS_OWN(g_mutex_trylock)(mutex);
    if (locked)
        __tsan_acquire(mutex);
    return locked;
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    GLIBS_OWN(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    GLIBS_OWN(g_cond_wait)(condition, mutex);
    __tsan_acquire(mutex);
}
#endif
