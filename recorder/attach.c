/* Finding and mapping the trace. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "recorder.h"

/* Naming the modules now also resolves relative paths before the program changes its folder. */
UNTRACED static void note_lasting_modules(Recorder *recorder)
{
    static char in_this_module;
    struct dl_find_object found;
    if (_dl_find_object(&in_this_module, &found) != 0)
        return;
    const struct link_map *module = found.dlfo_link_map;
    while (module->l_prev)
        module = module->l_prev;
    for (; module && recorder->lasting_count < MOST_LASTING_MODULES; module = module->l_next) {
        recorder->lasting[recorder->lasting_count++] = module;
        whyseq_recorder_module_site(recorder, module);
    }
}

/* A flag that the kernel clears in a child, however that was forked. */
UNTRACED static const bool *flag_of_this_process(bool value)
{
    static const bool never = false;
    bool *flag =
        mmap(nullptr, sizeof *flag, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (flag == MAP_FAILED)
        return &never;
    *flag = value && madvise(flag, sizeof *flag, MADV_WIPEONFORK) == 0;
    return flag;
}

UNTRACED static Recorder *map_trace(int file, TraceCapacity capacity)
{
    int access = PROT_READ | PROT_WRITE;
    Recorder *recorder =
        mmap(nullptr, sizeof *recorder, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (recorder == MAP_FAILED)
        return nullptr;
    TraceHeader *header = mmap(nullptr, TRACE_SIZE(capacity), access, MAP_SHARED, file, 0);
    if (header == MAP_FAILED) {
        munmap(recorder, sizeof *recorder);
        return nullptr;
    }
    /* A core dump would otherwise allocate and write the whole buffer. */
    madvise(header, TRACE_SIZE(capacity), MADV_DONTDUMP);
    recorder->header = header;
    recorder->capacity = capacity;
    recorder->solo_events = TRACE_SOLO(header, capacity);
    recorder->shared_events = TRACE_SHARED(header, capacity);
    recorder->is_first_process = flag_of_this_process(!atomic_exchange(&header->attached, true));
    note_lasting_modules(recorder);
    return recorder;
}

UNTRACED static Recorder *join_trace(int file, const char *token)
{
    TraceHeader header;
    if (pread(file, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.greeting.token, token, TRACE_TOKEN_LENGTH) != 0)
        return nullptr;
    errno = EPROTO;
    Recorder *recorder =
        header.greeting.version == TRACE_VERSION ? map_trace(file, header.capacity) : nullptr;
    if (!recorder) {
        int32_t refusal = errno;
        (void)!pwrite(file, &refusal, sizeof refusal, offsetof(TraceGreeting, refusal));
    }
    return recorder;
}

UNTRACED Recorder *whyseq_recorder_attach(void)
{
    const char *setting = secure_getenv(TRACE_VARIABLE);
    if (!setting || strlen(setting) <= TRACE_TOKEN_LENGTH)
        return nullptr;
    int file = open(setting + TRACE_TOKEN_LENGTH + 1, O_RDWR | O_CLOEXEC | O_NOCTTY);
    if (file < 0)
        return nullptr;
    Recorder *recorder = join_trace(file, setting);
    close(file);
    return recorder;
}
