/* For the commands that take --graph: their library options, followed by the graph reader's. */
#pragma once

#include "command.h"
#include "whyseq/graph.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_graph, whyseq_graph_free)

/* The table is valid until the next call. */
const whyseq_option *with_graph_options(const whyseq_option *table);
/* Those of the library settings that are in `table`, which has no list option. */
whyseq_settings *settings_for(const Invocation *invocation, const whyseq_option *table);
/* Leaves `*graph` alone if `path` is null. */
bool read_graph(const Invocation *invocation, const char *path, whyseq_graph **graph);
