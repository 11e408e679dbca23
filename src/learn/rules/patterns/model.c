/* Judging whole runs by trained patterns, and explaining them. */
#include "learn/rules/patterns/model.h"

#include "base/compare.h"
#include "model/calibration.h"

void vote_free(Vote *vote)
{
    if (!vote)
        return;
    book_free(vote->book);
    g_free(vote->weights);
    g_free(vote->precedents);
    g_free(vote);
}

void patterns_free(Patterns *patterns)
{
    if (!patterns)
        return;
    for (size_t rule = 0; patterns->evidence && rule < patterns_rule_count(patterns); rule++)
        g_free(patterns->evidence[rule].example);
    g_free(patterns->evidence);
    watch_free(patterns->watch);
    book_free(patterns->list);
    vote_free(patterns->vote);
    g_free(patterns);
}

size_t patterns_rule_count(const Patterns *patterns)
{
    return patterns->list->rules.count;
}

uint64_t run_digest(const Run *run)
{
    uint64_t digest = DIGEST_START;
    for (uint32_t step = 0; step < run->length; step++)
        digest = (digest ^ run->events[step]) * DIGEST_FACTOR;
    return digest & INT64_MAX;
}

int compare_precedents(const void *left, const void *right)
{
    uint64_t one = ((const Precedent *)left)->digest, other = ((const Precedent *)right)->digest;
    return COMPARE(one, other);
}

int64_t vote_on(const Vote *vote, const Run *run, uint32_t *scratch, int32_t *strongest)
{
    const uint32_t *counts = matcher_count(vote->book->matcher, scratch, run);
    const PatternRule *rules = book_rules(vote->book);
    int64_t votes = vote->bias;
    int32_t most = 0;
    *strongest = NOT_FIRED;
    for (uint32_t rule = 0; rule < vote->book->rules.count; rule++) {
        int32_t weight = pattern_rule_fires(&rules[rule], counts) * vote->weights[rule];
        votes += weight;
        if (weight > most) {
            most = weight;
            *strongest = rule;
        }
    }
    const Precedent *precedent =
        vote->precedent_count
            ? bsearch(&(Precedent){run_digest(run)}, vote->precedents, vote->precedent_count,
                      sizeof(Precedent), compare_precedents)
            : nullptr;
    return precedent ? precedent->votes : votes;
}

Judgement list_judgement(const Patterns *patterns, Firing firing)
{
    if (firing.rule == NOT_FIRED)
        return (Judgement){WHYSEQ_PASS,
                           (patterns->missed_runs + 0.5) / (patterns->unflagged_runs + 1.0), 0,
                           NO_RULE};
    const Evidence *evidence = &patterns->evidence[firing.rule];
    return (Judgement){WHYSEQ_FAIL,
                       (evidence->held + 0.5) / (evidence->held + evidence->exceptions + 1.0),
                       firing.step, firing.rule};
}

static Judgement judge_by_vote(const Patterns *patterns, const Run *run, uint32_t *scratch)
{
    const Vote *vote = patterns->vote;
    int32_t strongest;
    int64_t votes = vote_on(vote, run, scratch, &strongest);
    float score = calibration_chance((Calibration){1.0 / VOTES_PER_LOG_ODDS}, votes);
    if (votes < vote->threshold)
        return (Judgement){WHYSEQ_PASS, score, 0, NO_RULE};
    Firing firing;
    watch_judge(patterns->watch, run, 1, &firing);
    if (firing.rule != NOT_FIRED)
        return (Judgement){WHYSEQ_FAIL, score, firing.step, firing.rule};
    uint32_t step = strongest == NOT_FIRED ? 0 : book_locate(vote->book, strongest, run, scratch);
    return (Judgement){WHYSEQ_FAIL, score, step, NO_RULE};
}

void patterns_predict(const Patterns *patterns, const Run *runs, size_t count,
                      Judgement *judgements)
{
    if (patterns->vote) {
        g_autofree uint32_t *scratch = book_new_scratch(patterns->vote->book);
        for (size_t index = 0; index < count; index++)
            judgements[index] = judge_by_vote(patterns, &runs[index], scratch);
        return;
    }
    g_autofree Firing *firings = g_new(Firing, count);
    watch_judge(patterns->watch, runs, count, firings);
    for (size_t index = 0; index < count; index++)
        judgements[index] = list_judgement(patterns, firings[index]);
}

/* A rule holds on every failing run on which it fires, but coverages must add up to the share of
 * the runs that any rule accounts for. So where rules overlap, each is scaled down by this. */
static double overlap_discount(const Patterns *patterns)
{
    uint64_t held = 0;
    for (size_t rule = 0; rule < patterns_rule_count(patterns); rule++)
        held += patterns->evidence[rule].held;
    return (double)(patterns->bad_runs - patterns->missed_runs) / MAX(held, 1);
}

void patterns_explain(const Patterns *patterns, Explanation *explanation)
{
    double discount = overlap_discount(patterns);
    for (size_t rule = 0; rule < patterns_rule_count(patterns); rule++) {
        const Evidence *evidence = &patterns->evidence[rule];
        g_autofree char *sentence = pattern_rule_sentence(
            &book_rules(patterns->list)[rule], book_patterns(patterns->list), patterns->alphabet);
        RuleSummary summary = {
            .sentence = sentence,
            .verdict = WHYSEQ_FAIL,
            .event = NO_EVENT,
            .held = evidence->held,
            .exceptions = evidence->exceptions,
            .coverage = discount * evidence->held / MAX(patterns->bad_runs, 1),
            .example = evidence->example,
            .example_length = evidence->example_length,
        };
        explanation_add_rule(explanation, &summary);
    }
    if (patterns->vote)
        explanation_add_note(explanation,
                             "A weighted vote of %u patterns decides whether a run fails, since it "
                             "did better on held-out runs than a short list. The failure rules "
                             "shown are what the failing runs have most in common.",
                             patterns->vote->book->rules.count);
    if (patterns->missed_runs)
        explanation_add_note(explanation,
                             "No rule shown accounts for %" G_GUINT64_FORMAT
                             " of the %" G_GUINT64_FORMAT " failing training runs.",
                             patterns->missed_runs, patterns->bad_runs);
}
