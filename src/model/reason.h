/* Verdicts together with their reasons. */
#pragma once

#include "base/pieces.h"
#include "model/trained.h"

/* A place in a Findings' text. */
typedef struct {
    size_t start, length;
} Span;

typedef struct {
    Judgement *judgements;
    Span *own_reasons; /* For each run; empty where it passes or a rule gives the reason. */
    GString *text;     /* Each reason ends in a NUL, and can be read as a Piece. */
} Findings;

/* As trained_judge. If `with_reasons`, a bad verdict that no rule gave is explained by finding
 * events whose removal changes it. */
Findings findings_new(const whyseq_model *trained, const Dataset *runs, bool with_reasons,
                      int threads);
void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

/* Empty where there is none. */
const char *findings_reason(const Findings *findings, const whyseq_model *trained, size_t index);

/* The sentence of the rule that gave the judgement, or null. */
const char *rule_sentence(const whyseq_model *trained, const Judgement *judgement);
