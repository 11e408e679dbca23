/* The events that tests are made of. */
#pragma once

#include "automata/graph.h"
#include "base/settings.h"
#include "runs/dataset.h"

#define EVENTS_OPTION(type)                                                                        \
    {"events",                                                                                     \
     WHYSEQ_OPTION_TEXT,                                                                           \
     "A,B,...",                                                                                    \
     nullptr,                                                                                      \
     "Events to use, separated by commas; write \\, for a comma in a name",                        \
     offsetof(type, events)}

#define EVENTS_TWICE "the graph names the events; leave out --events"

/* The complete graph of the events in the value of --events, or if that is null, of those in
 * the `count` alphabets, any of which may be null. Fails if that gives no event. */
Graph *graph_of_events(const char *listed, const Alphabet *const *alphabets, size_t count,
                       whyseq_error **error);
