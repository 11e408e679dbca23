/* All that an active learner sees of the system that it learns. */
#pragma once

#include "model/trained.h"
#include "whyseq/oracle.h"

typedef whyseq_query Query;

/* Answers membership queries. The first member of each oracle's own struct. */
typedef struct Oracle Oracle;
struct Oracle {
    /* As whyseq_oracle's `answer`: a verdict left WHYSEQ_UNKNOWN means that a budget is spent. */
    bool (*answer)(Oracle *oracle, Query *queries, size_t count, whyseq_error **error);
};

/* Everything needed to learn from a live system. The learner adds the cache, the counter and
 * conformance testing. */
typedef struct {
    const Alphabet *alphabet; /* Numbers the events of the queries. */
    Oracle *oracle;
    const Dataset *known;            /* NULL, or runs over `alphabet` that need not be asked. */
    const whyseq_settings *settings; /* As the user gave them: the options of `lstar`. */
    const Job *job;
} Lesson;

/* Keeps the last hypothesis when the oracle's budget is spent. Fails with WHYSEQ_ERROR_LIMIT if
 * that comes before the first. */
typedef whyseq_model *(*ActiveLearner)(const Lesson *lesson, whyseq_oracle_report *report,
                                       whyseq_error **error);
