/* Finding the earlier events whose removal changes a bad verdict. */
#pragma once

#include "model/learner.h"

/* Suspects the most recent distinct events before `step`, or before the run's end if that is 0. */
void inquiry_open(Inquiry *inquiry, const Run *run, uint32_t step);

/* Sets each `culprit`. That costs most models up to nine more predictions of each run. */
void inquiries_answer(const Model *model, Inquiry *inquiries, size_t count, int threads);
