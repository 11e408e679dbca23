/* The trace is a file in memory: it outlives a killed program, cannot meet a full disk, and leaves
 * nothing behind if we are killed. Programs open it by its path under /proc, which still works
 * behind a wrapper that closes descriptors. */
#include "capture/trace.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/descriptor.h"
#include "base/vector.h"

enum {
    TEXT_BYTES_PER_SITE = 64,
};

static TraceCapacity choose_capacity(uint64_t most_events)
{
    TraceCapacity capacity = {TRACE_MOST_SITES, TRACE_MOST_SITES * TEXT_BYTES_PER_SITE,
                              most_events};
    struct rlimit file_size, address_space;
    getrlimit(RLIMIT_FSIZE, &file_size);
    getrlimit(RLIMIT_AS, &address_space);
    uint64_t room = MIN(file_size.rlim_cur, address_space.rlim_cur / 8);
    while (TRACE_SIZE(capacity) > room && capacity.sites > 1) {
        if (capacity.events * sizeof(TraceEvent) > capacity.text) {
            capacity.events /= 2;
        } else {
            capacity.sites /= 2;
            capacity.text /= 2;
        }
    }
    return capacity;
}

Trace *trace_new(uint64_t most_events, whyseq_error **error)
{
    g_autoptr(Trace) trace = g_new0(Trace, 1);
    trace->capacity = choose_capacity(most_events);
    trace->greeting.version = TRACE_VERSION;
    g_autofree char *token = g_uuid_string_random();
    memcpy(trace->greeting.token, token, TRACE_TOKEN_LENGTH);
    TraceHeader header = {trace->greeting, trace->capacity};
    trace->file = memfd_create("whyseq-trace", MFD_CLOEXEC);
    /* Writing the last byte sets the size and, unlike ftruncate, cannot raise SIGXFSZ. */
    if (trace->file < 0 || !write_all(trace->file, &header, sizeof header) ||
        lseek(trace->file, (off_t)TRACE_SIZE(trace->capacity) - 1, SEEK_SET) < 0 ||
        !write_all(trace->file, "", 1)) {
        fail_errno(error, "cannot create the event buffer");
        return nullptr;
    }
    return g_steal_pointer(&trace);
}

void trace_free(Trace *trace)
{
    if (!trace)
        return;
    if (trace->file >= 0)
        close(trace->file);
    if (trace->mapping)
        munmap(trace->mapping, TRACE_SIZE(trace->capacity));
    g_free(trace);
}

/* A sanitizer turns a crash into an ordinary exit, and clang links one for its coverage hooks.
 * The user's own options come later, and so win. */
static char **make_sanitizer_abort(char **environment, const char *variable)
{
    g_autofree char *value =
        g_strjoin(":", "abort_on_error=1", g_environ_getenv(environment, variable), nullptr);
    return g_environ_setenv(environment, variable, value, true);
}

char **trace_environment(const Trace *trace)
{
    g_autofree char *place = g_strdup_printf("%.*s:/proc/%d/fd/%d", TRACE_TOKEN_LENGTH,
                                             trace->greeting.token, getpid(), trace->file);
    char **environment = g_environ_setenv(g_get_environ(), TRACE_VARIABLE, place, true);
    return make_sanitizer_abort(make_sanitizer_abort(environment, "ASAN_OPTIONS"), "UBSAN_OPTIONS");
}

static bool fail_overwritten(whyseq_error **error)
{
    return fail(error, WHYSEQ_ERROR_LIMIT,
                "the program overwrote its event buffer; look for a stray pointer with "
                "-fsanitize=address");
}

static bool check_header(const Trace *trace, const TraceHeader *header, whyseq_error **error)
{
    if (memcmp(header->greeting.token, trace->greeting.token, TRACE_TOKEN_LENGTH) != 0)
        return fail_overwritten(error);
    errno = header->greeting.refusal;
    if (errno == EPROTO)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the program has the recorder of another whyseq version; link it again");
    if (errno)
        return fail_errno(error, "the program cannot map its event buffer (try a lower --buffer)");
    if (header->site_count > trace->capacity.sites || header->text_length > trace->capacity.text)
        return fail(error, WHYSEQ_ERROR_LIMIT,
                    "the buffer is full: it holds %" G_GUINT64_FORMAT " different events, counted "
                    "in each process; keep ids and times out of names and values, or instrument "
                    "fewer files",
                    trace->capacity.sites);
    return true;
}

VECTORISED static TraceEvent highest_site(const Trace *trace)
{
    SoloEvent solo = 0;
    for (uint64_t i = 0; i < trace->solo_count; i++)
        solo = MAX(solo, trace->solo[i]);
    TraceEvent highest = solo;
    for (uint64_t i = 0; i < trace->event_count - trace->solo_count; i++)
        highest = MAX(highest, trace->shared[i]);
    return highest;
}

static bool map_events(Trace *trace, whyseq_error **error)
{
    void *mapping =
        mmap(nullptr, TRACE_SIZE(trace->capacity), PROT_READ, MAP_SHARED, trace->file, 0);
    if (mapping == MAP_FAILED)
        return fail_errno(error, "cannot map the event buffer (try a lower --buffer)");
    close(trace->file);
    trace->file = -1;
    trace->mapping = mapping;
    trace->solo = TRACE_SOLO(mapping, trace->capacity);
    trace->shared = TRACE_SHARED(mapping, trace->capacity);
    /* Counted after the events, so that it covers them even if a daemon is still writing. */
    uint64_t site_count = ((TraceHeader *)mapping)->site_count;
    trace->site_count = MIN(site_count, trace->capacity.sites);
    return highest_site(trace) <= trace->site_count || fail_overwritten(error);
}

bool trace_collect(Trace *trace, whyseq_error **error)
{
    TraceHeader header;
    if (pread(trace->file, &header, sizeof header, 0) != sizeof header)
        return fail_overwritten(error);
    if (!check_header(trace, &header, error))
        return false;
    uint64_t made = header.solo_count + header.shared_count;
    trace->attached = header.attached;
    trace->event_count = MIN(made, trace->capacity.events);
    trace->solo_count = MIN(header.solo_count, trace->event_count);
    trace->lost_events = made - trace->event_count;
    trace->assertion_broke = header.broken_after > 0;
    trace->events_before_assertion = header.broken_after - trace->assertion_broke;
    trace->assertion = header.broken_site;
    return map_events(trace, error);
}

TraceSite trace_site(const Trace *trace, uint64_t number)
{
    return number <= trace->site_count ? TRACE_SITES(trace->mapping)[number] : (TraceSite){};
}

char *trace_text(const Trace *trace, TraceSite site)
{
    if (site.kind == SITE_UNWRITTEN || site.text >= trace->capacity.text)
        return g_strdup("?");
    const char *text = TRACE_TEXT(trace->mapping, trace->capacity) + site.text;
    return g_strndup(text,
                     strnlen(text, MIN(TRACE_LONGEST_TEXT, trace->capacity.text - site.text)));
}
