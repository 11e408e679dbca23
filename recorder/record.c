/* The calls that a program makes, by hand or through its compiler. */
#include "whyseq/record.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "recorder.h"

/* Visible, so that instrumented libraries reach the program's copy. */
#define ENTRY_POINT UNTRACED __attribute__((visibility("default")))

enum {
    EVENTS_PER_BATCH = 1 << 17,
    LARGEST_PAGE = 1 << 16,
};

static Recorder *_Atomic attached;
static _Atomic bool has_tried;

/* The hooks come here too, since a library's constructors run before the program's. */
UNTRACED __attribute__((constructor(101))) static void start(void)
{
    if (has_tried || !environ)
        return;
    has_tried = true;
    int saved = errno;
    attached = whyseq_recorder_attach();
    errno = saved;
}

UNTRACED static inline Recorder *current_recorder(void)
{
    if (!has_tried)
        start();
    return attached;
}

/* One call for many pages costs less than a fault for each. Failure only means the faults. */
UNTRACED __attribute__((noinline)) static void prepare_batch(const void *first, size_t event_size)
{
    int saved = errno;
    uintptr_t aligned = (uintptr_t)first & -(uintptr_t)LARGEST_PAGE;
    syscall(SYS_madvise, aligned, EVENTS_PER_BATCH * event_size + LARGEST_PAGE,
            MADV_POPULATE_WRITE);
    errno = saved;
}

/* Adds one in a way that a signal handler cannot split, though on x86 another core could. */
UNTRACED static inline uint64_t count_alone(_Atomic uint64_t *counter)
{
#ifdef __x86_64__
    uint64_t before = 1;
    __asm__ volatile("xaddq %0, %1" : "+r"(before), "+m"(*(uint64_t *)counter));
    return before;
#else
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
#endif
}

UNTRACED static inline void add_event(Recorder *recorder, TraceEvent site)
{
    TraceHeader *header = recorder->header;
    bool is_solo = __libc_single_threaded && *recorder->is_first_process && !header->shared_count &&
                   site == (SoloEvent)site;
    uint64_t index = is_solo ? count_alone(&header->solo_count) : header->shared_count++;
    if (index >= recorder->capacity.events)
        return;
    bool ends_batch = (index + 1) % EVENTS_PER_BATCH == 0;
    if (is_solo) {
        recorder->solo_events[index] = (SoloEvent)site;
        if (ends_batch)
            prepare_batch(&recorder->solo_events[index], sizeof(SoloEvent));
    } else {
        recorder->shared_events[index] = site;
        if (ends_batch)
            prepare_batch(&recorder->shared_events[index], sizeof(TraceEvent));
    }
}

UNTRACED __attribute__((noinline)) static void add_unknown_code(SiteKind kind, void *address)
{
    Recorder *recorder = current_recorder();
    if (recorder)
        add_event(recorder, whyseq_recorder_code_site(recorder, kind, address));
}

UNTRACED static inline void add_code(SiteKind kind, void *address)
{
    Recorder *recorder = attached;
    TraceEvent site = 0;
    if (recorder)
        find_slot(recorder, (uintptr_t)address, &site);
    if (site)
        add_event(recorder, site);
    else if (recorder || !has_tried)
        add_unknown_code(kind, address);
}

UNTRACED static void add_named(TraceSite site, const char *name)
{
    Recorder *recorder = current_recorder();
    if (recorder)
        add_event(recorder, whyseq_recorder_text_site(recorder, site, name ? name : "(null)"));
}

ENTRY_POINT void whyseq_record_event(char direction, const char *name)
{
    add_named((TraceSite){.kind = SITE_NAMED, .direction = direction}, name);
}

ENTRY_POINT void whyseq_record_value(char direction, const char *name, long value)
{
    add_named((TraceSite){.kind = SITE_VALUED, .direction = direction, .value = value}, name);
}

ENTRY_POINT void whyseq_record_assertion(int holds, const char *condition, const char *file,
                                         int line)
{
    Recorder *recorder = holds ? nullptr : current_recorder();
    if (!recorder)
        return;
    TraceHeader *header = recorder->header;
    uint64_t none = 0, event_count = header->solo_count + header->shared_count;
    if (!atomic_compare_exchange_strong(&header->broken_after, &none, event_count + 1))
        return;
    TraceSite source = {.kind = SITE_SOURCE, .value = line};
    TraceSite assertion = {.kind = SITE_ASSERTION,
                           .value = whyseq_recorder_text_site(recorder, source, file)};
    header->broken_site = whyseq_recorder_text_site(recorder, assertion, condition);
}

/* -finstrument-functions */
ENTRY_POINT void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)caller;
    add_code(SITE_FUNCTION, function);
}

ENTRY_POINT void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function;
    (void)caller;
}

/* -fsanitize-coverage=trace-pc */
ENTRY_POINT void __sanitizer_cov_trace_pc(void)
{
    add_code(SITE_BRANCH, __builtin_return_address(0));
}

/* -fsanitize-coverage=trace-pc-guard, which only clang has. */
ENTRY_POINT void __sanitizer_cov_trace_pc_guard(uint32_t *guard)
{
    (void)guard;
    add_code(SITE_BRANCH, __builtin_return_address(0));
}

ENTRY_POINT void __sanitizer_cov_trace_pc_guard_init(uint32_t *first, uint32_t *end)
{
    (void)first;
    (void)end;
}
