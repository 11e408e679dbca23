/* The wording that the text and the report share. */
#pragma once

#include "explain/overview.h"

/* Of a long run, only the last so many are shown. */
constexpr int SHOWN_EVENTS = 24;

typedef struct {
    char text[24];
} Percent;

/* As format_percent, but only all and nothing round to 100% and 0%. */
Percent percent(double share);
/* "passing", "failing" or "blocked". */
const char *verdict_adjective(whyseq_verdict verdict);

/* Sentences on what the model was learned from, how good it is and how much its rules explain. */
GPtrArray *describe_model(const Overview *overview);
/* "held 312 times, 2 exceptions (precision 99.4%); coverage 45.0% of the blocked runs" */
char *describe_evidence(const RuleSummary *rule);
/* A name, less the end of a long one. */
char *shorten(const char *name, long most_letters);
/* A run's events, less the start of a long one. */
char *describe_run(const Run *run, const Alphabet *alphabet);
