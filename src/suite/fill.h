/* Adding tests to a suite until every target is covered or given up. */
#pragma once

#include "suite/suite.h"

typedef struct {
    Suite *suite;
    const World *world;
    Cover *cover;
    float risk; /* The highest that a step may have. */
    const Job *job;
} Generation;

bool fill_cover(const Generation *generation, whyseq_error **error);
bool fill_random(const Generation *generation, uint32_t test_count, whyseq_error **error);
