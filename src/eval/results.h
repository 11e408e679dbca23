/* An evaluation as text, JSON or CSV. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "model/evaluation.h"

void results_write_text(const Evaluation *evaluation, FILE *stream);
void results_write_json(const Evaluation *evaluation, FILE *stream);
void results_write_csv(const Evaluation *evaluation, FILE *stream);

/* {"pass":3,"fail":0,"blocked":1,"unknown":0} */
json_t *json_from_verdict_counts(const size_t counts[WHYSEQ_VERDICT_COUNT]);
