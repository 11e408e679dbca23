/* Event-flow graphs: which events an application lets follow one another. */
#ifndef WHYSEQ_GRAPH_H
#define WHYSEQ_GRAPH_H

#include "whyseq/settings.h"

typedef struct whyseq_graph whyseq_graph;

/** The settings of whyseq_graph_read: `guards`, `dot-events`, `start` and `encoding`. */
WHYSEQ_API const whyseq_option *whyseq_graph_options(void);

/** Reads DOT, GUITAR's EFG or GraphWalker's JSON, told apart by content; "-" is standard input.
 *
 * Notes say how the file was understood and what became of its guards. Fails with
 * WHYSEQ_ERROR_INPUT on a malformed file and on a graph with no events. Graphviz's parser is
 * shared by the whole process, so do not use libcgraph on another thread meanwhile.
 * Time: linear in the file, but for sorting the edges. */
WHYSEQ_API whyseq_graph *whyseq_graph_read(const char *path, const whyseq_settings *settings,
                                           const whyseq_control *control, whyseq_error **error);
WHYSEQ_API void whyseq_graph_free(whyseq_graph *graph);

WHYSEQ_API size_t whyseq_graph_event_count(const whyseq_graph *graph);
WHYSEQ_API size_t whyseq_graph_edge_count(const whyseq_graph *graph);

#endif
