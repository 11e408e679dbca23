/* Our side of the memory that a recorded program writes its events to. */
#pragma once

#include "base/error.h"
#include "trace_layout.h"

typedef struct {
    int file; /* -1 once collected. */
    TraceGreeting greeting;
    TraceCapacity capacity;

    /* Set by trace_collect. The program could write anything here, so read it with care. */
    void *mapping;
    bool attached;
    const SoloEvent *solo;
    const TraceEvent *shared;
    uint64_t solo_count, event_count;
    uint64_t lost_events;
    uint64_t site_count;
    bool assertion_broke;
    uint64_t events_before_assertion;
    TraceEvent assertion;
} Trace;

/* Memory is used only as events arrive. Limits on file size and memory lower the capacity. */
Trace *trace_new(uint64_t most_events, whyseq_error **error);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* Our environment, with what leads a recorder to this trace. Release it with g_strfreev. */
char **trace_environment(const Trace *trace);

/* Takes stock once the program has ended. Fails if a recorder could not use the trace, if sites
 * were lost, or if the program overwrote it. Lost events are only counted. */
bool trace_collect(Trace *trace, whyseq_error **error);

/* The site of the event at `index`, or 0 where a thread was killed before it could write. The
 * range is checked again because a process that escaped the kill can still write. */
static inline TraceEvent trace_event(const Trace *trace, uint64_t index)
{
    TraceEvent site =
        index < trace->solo_count ? trace->solo[index] : trace->shared[index - trace->solo_count];
    return site <= trace->site_count ? site : 0;
}

/* A site that is out of range reads as SITE_UNWRITTEN. */
TraceSite trace_site(const Trace *trace, uint64_t number);
/* Release it with g_free. */
char *trace_text(const Trace *trace, TraceSite site);
