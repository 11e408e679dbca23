/* Finding the earlier events whose removal changes a bad verdict. */
#pragma once

#include "model/learner.h"

/* Opens an inquiry into each of the `count` runs at these `indexes`. It suspects the most recent
 * distinct events before the judgement's step, or before the run's end if there is none. Release
 * the result with g_free. */
Inquiry *inquiries_open(const Model *model, const Run *runs, const Judgement *judgements,
                        const size_t *indexes, size_t count);

/* Sets each `culprit`. That costs most models up to nine more predictions of each run. */
void inquiries_answer(const Model *model, Inquiry *inquiries, size_t count, int threads);
