/* Membership queries, put together from parts and asked in batches. */
#pragma once

#include "learn/lstar/hypothesis.h"
#include "model/oracle.h"

typedef struct {
    Oracle *oracle;
    GArray *queries;      /* Those not yet sent. */
    Word *events;         /* Theirs, end to end. */
    GByteArray *scratch;  /* For their prefixes' verdicts. */
    GByteArray *verdicts; /* The answers since the last questions_ask. */
    bool asked; /* Whether `verdicts` were handed out, so that the next question clears them. */
    bool unanswered;     /* For good: a budget is spent, or there is an error. */
    whyseq_error *error; /* Why the oracle failed, or null. */
} Questions;

Questions questions_new(Oracle *oracle);
void questions_clear(Questions *questions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Questions, questions_clear)

/* Adds the run `prefix`, then `event` unless it is NO_EVENT, then `suffix`. */
void questions_add(Questions *questions, const Word *prefix, Event event, const Event *suffix,
                   size_t suffix_length);
/* The verdicts of the runs added, in order, valid until the next addition; or null if any went
 * unanswered. At least one run must have been added. */
const uint8_t *questions_ask(Questions *questions);
/* Adds and asks one run. WHYSEQ_UNKNOWN if it went unanswered. */
whyseq_verdict questions_ask_one(Questions *questions, const Word *prefix, const Event *suffix,
                                 size_t suffix_length);
