/* Defining sites. It takes no lock and calls no string function, since the caller may be a signal
 * handler or the program's own instrumented version of that function. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "recorder.h"

/* Keys with the top bit set are hashes; the others are addresses. */
UNTRACED static uint64_t hash_site(TraceSite site, const char *text)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    uint64_t hash = ((uint64_t)site.kind << 8 | (uint8_t)site.direction) * odd;
    hash = (hash ^ (uint64_t)site.value) * odd;
    for (; *text; text++)
        hash = (hash ^ hash >> 32 ^ (uint8_t)*text) * odd;
    return (hash ^ hash >> 32) | UINT64_C(1) << 63;
}

UNTRACED static bool store_text(Recorder *recorder, const char *text, uint32_t *offset)
{
    size_t length = 0;
    while (length < TRACE_LONGEST_TEXT && text[length])
        length++;
    uint64_t start = atomic_fetch_add(&recorder->header->text_length, length + 1);
    if (start + length >= recorder->capacity.text)
        return false;
    char *copy = TRACE_TEXT(recorder->header, recorder->capacity) + start;
    for (size_t i = 0; i < length; i++)
        copy[i] = text[i];
    *offset = (uint32_t)start;
    return true;
}

/* If another thread takes the slot first, this site serves once and the next call looks again. */
UNTRACED static TraceEvent define_site(Recorder *recorder, TraceSite site, Slot *slot, uint64_t key)
{
    uint64_t number = ++recorder->header->site_count;
    if (number > recorder->capacity.sites)
        return 0;
    TraceSite *stored = &TRACE_SITES(recorder->header)[number];
    stored->value = site.value;
    stored->text = site.text;
    stored->direction = site.direction;
    __atomic_store_n(&stored->kind, site.kind, __ATOMIC_RELEASE);
    uint64_t held = 0;
    if (atomic_compare_exchange_strong(&slot->key, &held, key) || held == key)
        slot->site = (TraceEvent)number;
    return (TraceEvent)number;
}

UNTRACED TraceEvent whyseq_recorder_text_site(Recorder *recorder, TraceSite site, const char *text)
{
    uint64_t key = hash_site(site, text);
    TraceEvent known;
    Slot *slot = find_slot(recorder, key, &known);
    if (known)
        return known;
    return store_text(recorder, text, &site.text) ? define_site(recorder, site, slot, key) : 0;
}

/* The loader calls the program "", and may know a library by a relative path. */
UNTRACED static void absolute_path(const char *name, char path[PATH_MAX])
{
    int saved = errno;
    long length = 0;
    if (!*name)
        length = syscall(SYS_readlinkat, 0, "/proc/self/exe", path, PATH_MAX - 1);
    else if (*name != '/' && (length = syscall(SYS_getcwd, path, PATH_MAX - 1)) > 0)
        path[length - 1] = '/';
    for (length = length < 0 ? 0 : length; *name && length < PATH_MAX - 1;)
        path[length++] = *name++;
    path[length] = '\0';
    errno = saved;
}

UNTRACED static TraceEvent define_module(Recorder *recorder, const char *name, Slot *slot,
                                         uint64_t key)
{
    char path[PATH_MAX];
    absolute_path(name, path);
    TraceSite site = {.kind = SITE_MODULE};
    return store_text(recorder, path, &site.text) ? define_site(recorder, site, slot, key) : 0;
}

UNTRACED TraceEvent whyseq_recorder_module_site(Recorder *recorder, const struct link_map *module)
{
    uint64_t key = hash_site((TraceSite){.kind = SITE_MODULE}, module->l_name);
    TraceEvent known;
    Slot *slot = find_slot(recorder, key, &known);
    return known ? known : define_module(recorder, module->l_name, slot, key);
}

UNTRACED static bool is_lasting(const Recorder *recorder, const struct link_map *module)
{
    for (size_t i = 0; i < recorder->lasting_count; i++)
        if (recorder->lasting[i] == module)
            return true;
    return false;
}

/* After dlclose another library may get the same addresses, so code that came from dlopen is
 * known by its module's name and is looked up on every event. */
UNTRACED TraceEvent whyseq_recorder_code_site(Recorder *recorder, SiteKind kind, void *address)
{
    struct dl_find_object found;
    if (_dl_find_object(address, &found) != 0)
        return whyseq_recorder_text_site(recorder, (TraceSite){.kind = SITE_NAMED}, "(generated)");
    const struct link_map *module = found.dlfo_link_map;
    TraceSite site = {.kind = kind, .value = (int64_t)((uintptr_t)address - module->l_addr)};
    uint64_t key =
        is_lasting(recorder, module) ? (uintptr_t)address : hash_site(site, module->l_name);
    TraceEvent known;
    Slot *slot = find_slot(recorder, key, &known);
    if (known)
        return known;
    TraceEvent path = whyseq_recorder_module_site(recorder, module);
    site.text = TRACE_SITES(recorder->header)[path].text;
    return path ? define_site(recorder, site, slot, key) : 0;
}
