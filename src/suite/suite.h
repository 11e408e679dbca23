/* A generated suite and its report. */
#pragma once

#include "suite/cover.h"
#include "suite/world.h"
#include "whyseq/suite.h"

typedef struct whyseq_suite Suite;
struct whyseq_suite {
    const Graph *graph;
    Graph *own_graph; /* The complete graph, if none was given. */
    Dataset *tests;
    GPtrArray *paths; /* One for each test. */
    whyseq_coverage coverage;
    GArray *gaps; /* whyseq_gap. Equal reasons are the same pointer. */
    GStringChunk *text;
    char *criterion;
    uint32_t length;
    bool is_repair;
};

Suite *suite_new(void);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

/* Keeps a reference to `path`. `id` may be null. */
bool suite_add_test(Suite *suite, GArray *path, const char *id, whyseq_error **error);
/* Lists the target as a gap, and closes it. */
void suite_give_up(Suite *suite, Cover *cover, uint32_t target, const char *reason, bool proved);

void suite_write_text_report(const Suite *suite, FILE *stream);
void suite_write_json_report(const Suite *suite, FILE *stream);
