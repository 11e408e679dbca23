/* Reading event-flow graphs. */
#pragma once

#include "automata/graph.h"
#include "base/job.h"
#include "base/settings.h"
#include "formats/input.h"

enum {
    GUARDS_IGNORE,
    GUARDS_AVOID,
};

enum {
    DOT_EVENTS_AUTO,
    DOT_EVENTS_NODES,
    DOT_EVENTS_LABELS,
    DOT_EVENTS_INPUTS,
};

typedef struct {
    int guards;
    int dot_events;
    const char *start;
    const char *encoding; /* For whoever opens the input. */
} GraphOptions;

extern const whyseq_option graph_options[];

/* A finished graph with at least one event, in whichever format the content shows. */
Graph *graph_read(Input *input, const whyseq_settings *settings, const Job *job,
                  whyseq_error **error);

/* One file being read. Vertex 0 of `graph` is there already, and is the start unless the reader
 * names another. */
typedef struct {
    const Input *input;
    const char *text; /* All of the file. */
    size_t length;
    const GraphOptions *options;
    const Job *job;
    Graph *graph;
} GraphReading;

bool graph_read_dot(const GraphReading *reading, whyseq_error **error);
bool graph_read_efg(const GraphReading *reading, whyseq_error **error);
bool graph_read_graphwalker(const GraphReading *reading, whyseq_error **error);

/* The remedy for a file that is none of them. */
#define GRAPH_FORMATS "a graph must be DOT, GUITAR's EFG or GraphWalker's JSON"

/* Raises an input error that starts with the file's name. */
bool fail_graph(whyseq_error **error, const GraphReading *reading, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* alphabet_add on the graph's alphabet. An error gets the file's name. */
Event graph_reading_event(const GraphReading *reading, const char *name, whyseq_error **error);
/* Raises the error for a --start that names nothing. */
bool fail_start(whyseq_error **error, const GraphReading *reading);

/* Appends a test's arcs as one line of AltWalker steps, with the vertices between them. */
void graph_append_steps(const Graph *graph, const GArray *path, GString *text);
