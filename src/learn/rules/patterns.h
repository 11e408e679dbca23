/* Run-level patterns that predict `fail`: the half of the rules learner that needs no marks. */
#pragma once

#include "model/learner.h"

typedef struct Patterns Patterns;

typedef struct {
    bool boost; /* Also try many weighted patterns that vote; keep them if they validate better. */
} PatternOptions;

/* Learns to tell the bad runs of `training` from the passing ones, and answers `fail`: leave out
 * the runs that guards account for. With one class or none, the result is still a model. */
Patterns *patterns_train(const Training *training, const PatternOptions *options,
                         whyseq_error **error);
void patterns_free(Patterns *patterns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patterns, patterns_free)

json_t *patterns_save(const Patterns *patterns);
Patterns *patterns_load(const json_t *json, const Alphabet *alphabet, whyseq_error **error);

/* Rules are numbered from 0, here and in judgements. */
size_t patterns_rule_count(const Patterns *patterns);
void patterns_predict(const Patterns *patterns, const Run *runs, size_t count,
                      Judgement *judgements);
/* Adds patterns_rule_count rules, and notes. */
void patterns_explain(const Patterns *patterns, Explanation *explanation);
/* As the `automaton` of a Learner. */
Dfa *patterns_automaton(const Patterns *patterns, int32_t rule, size_t state_limit,
                        whyseq_error **error);

/* As the functions of a Stepper. The state needs the alignment of an int32_t. Patterns that vote
 * cannot step; their size is 0, as is that of an empty list. */
size_t patterns_state_size(const Patterns *patterns);
void patterns_start(const Patterns *patterns, void *state);
Judgement patterns_judge(const Patterns *patterns, const void *state, Event event);
void patterns_advance(const Patterns *patterns, void *state, Event event);
