/* The file that `whyseq record` creates and the recorded processes map: a header, then the sites,
 * their text and the events. Each area is filled by adding to a counter and then writing the
 * place so reserved. So writers need no lock, and a killed one leaves only zeros.
 *
 * What an event costs is mostly an addition that is atomic between cores, and fresh memory. So
 * there are two areas of events. The first process has the narrow solo area to itself, until a
 * second thread or process records an event or a site's number does not fit. From then on all use
 * the shared area, which continues the run. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

/* Holds "TOKEN:PATH". The token keeps a leftover process out of a later trace at the same path. */
#define TRACE_VARIABLE "WHYSEQ_TRACE"

enum {
    TRACE_VERSION = 1,
    TRACE_TOKEN_LENGTH = 16,
    TRACE_MOST_SITES = 1 << 19,
    TRACE_LONGEST_TEXT = 8192, /* Longer than any valid name, so that a cut one is refused. */
};

typedef enum {
    SITE_UNWRITTEN,
    SITE_MODULE,   /* The path of a program or library. No event refers to it. */
    SITE_FUNCTION, /* The text is the module's, and the value is an address in its file. */
    SITE_BRANCH,   /* Likewise. */
    SITE_NAMED,
    SITE_VALUED,
    SITE_ASSERTION, /* The text is the condition, and the value is the number of a SITE_SOURCE. */
    SITE_SOURCE,    /* A file and a line. */
} SiteKind;

/* What an event stands for. One thing may get several sites, in different processes or threads. */
typedef struct {
    int64_t value;
    uint32_t text; /* An offset into the text area. */
    uint8_t kind;
    char direction;
} TraceSite;

/* The number of a site, from 1. */
typedef uint32_t TraceEvent;
typedef uint16_t SoloEvent;

typedef struct {
    uint64_t sites, text, events;
} TraceCapacity;

/* What a recorder that cannot use the trace can still tell. It is the same in every version. */
typedef struct {
    char token[TRACE_TOKEN_LENGTH];
    uint32_t version;
    int32_t refusal; /* An errno; EPROTO for another version. */
} TraceGreeting;

typedef struct {
    TraceGreeting greeting;
    TraceCapacity capacity;
    _Atomic uint32_t attached;
    _Atomic uint32_t broken_site;  /* Of the first broken assertion. */
    _Atomic uint64_t broken_after; /* One more than the events before it; 0 if none broke. */
    /* These go on counting past the capacity, which shows what was lost. */
    _Atomic uint64_t site_count, text_length, solo_count, shared_count;
} TraceHeader;

/* Macros, because the program's instrumentation flags may reach inline functions. Site 0 is unused.
 */
#define TRACE_SITES(header) ((TraceSite *)((TraceHeader *)(header) + 1))
#define TRACE_TEXT(header, capacity) ((char *)(TRACE_SITES(header) + (capacity).sites + 1))
#define TRACE_SHARED(header, capacity)                                                             \
    ((TraceEvent *)(TRACE_TEXT(header, capacity) + (capacity).text))
#define TRACE_SOLO(header, capacity)                                                               \
    ((SoloEvent *)(TRACE_SHARED(header, capacity) + (capacity).events))
#define TRACE_SIZE(capacity)                                                                       \
    (sizeof(TraceHeader) + ((capacity).sites + 1) * sizeof(TraceSite) + (capacity).text +          \
     (capacity).events * (sizeof(TraceEvent) + sizeof(SoloEvent)))
