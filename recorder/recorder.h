/* What the recorder's files share. */
#pragma once

#include <link.h>

#include "trace_layout.h"

/* A project may build the recorder with the flags that instrument the rest of it. */
#ifdef __clang__
#define UNTRACED __attribute__((no_instrument_function, no_sanitize("coverage")))
#else
#define UNTRACED __attribute__((no_instrument_function, no_sanitize_coverage))
#endif

enum {
    SLOT_COUNT = 2 * TRACE_MOST_SITES,
    MOST_LASTING_MODULES = 512,
};

/* An entry of the table from an address, or the hash of a name, to its site. */
typedef struct {
    _Atomic uint64_t key;
    _Atomic TraceEvent site;
} Slot;

/* One process's view of the trace. A forked child goes on with its copy. */
typedef struct {
    TraceHeader *header;
    SoloEvent *solo_events;
    TraceEvent *shared_events;
    const bool *is_first_process;
    TraceCapacity capacity;
    /* The modules that were loaded at the start, whose addresses are never used again. */
    const struct link_map *lasting[MOST_LASTING_MODULES];
    size_t lasting_count;
    Slot slots[SLOT_COUNT];
} Recorder;

/* NULL outside `whyseq record`, or after telling it why the trace cannot be used. */
Recorder *whyseq_recorder_attach(void);

/* These find or define a site. They return 0 if the trace has no room for it. */
TraceEvent whyseq_recorder_text_site(Recorder *recorder, TraceSite site, const char *text);
TraceEvent whyseq_recorder_code_site(Recorder *recorder, SiteKind kind, void *address);
TraceEvent whyseq_recorder_module_site(Recorder *recorder, const struct link_map *module);

/* The slot that holds `key`, or else the free one where it belongs. Neighbouring addresses get
 * neighbouring slots, so a program touches few pages of the table. */
UNTRACED static inline Slot *find_slot(Recorder *recorder, uint64_t key, TraceEvent *site)
{
    for (uint64_t index = key >> 2;; index++) {
        Slot *slot = &recorder->slots[index % SLOT_COUNT];
        uint64_t held = slot->key;
        if (held == key || held == 0) {
            *site = held ? slot->site : 0;
            return slot;
        }
    }
}
