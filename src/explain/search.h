/* The search behind `check` and `diff`. */
#pragma once

#include "explain/subject.h"

/* Asks for a shortest run that `target` does not pass, and to which `judge` gives a milder verdict:
 * `pass`, or `fail` where the target says `blocked`. */
typedef struct {
    const Dfa *target;
    Subject *judge;
    /* Null, or the model of which the target is a part. It must then differ from the judge on the
     * run, and not block it before the last step. */
    Subject *owner;
    size_t state_limit;
    const Job *job;
} Search;

/* Sets `events` to the run's Events, or to null if there is no such run. Fails with
 * WHYSEQ_ERROR_LIMIT if it cannot tell. */
bool search_run(const Search *search, GArray **events, whyseq_error **error);
