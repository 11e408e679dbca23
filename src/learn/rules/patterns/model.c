/* Judging runs by trained patterns, whole or a step at a time. */
#include "learn/rules/patterns/model.h"
#include "automata/machine.h"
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
    return (one > other) - (one < other);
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
            : NULL;
    return precedent ? precedent->votes : votes;
}

static Judgement judgement_of(const Patterns *patterns, Firing firing)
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

static Judgement judge_by_vote(const Patterns *patterns, const Run *run, uint32_t *scratch,
                               uint32_t *list_scratch)
{
    const Vote *vote = patterns->vote;
    int32_t strongest;
    int64_t votes = vote_on(vote, run, scratch, &strongest);
    float score = calibration_chance((Calibration){1.0 / VOTES_PER_LOG_ODDS}, votes);
    if (votes < vote->threshold)
        return (Judgement){WHYSEQ_PASS, score, 0, NO_RULE};
    Firing firing = book_judge(patterns->list, run, list_scratch);
    if (firing.rule != NOT_FIRED)
        return (Judgement){WHYSEQ_FAIL, score, firing.step, firing.rule};
    uint32_t step = strongest == NOT_FIRED ? 0 : book_locate(vote->book, strongest, run, scratch);
    return (Judgement){WHYSEQ_FAIL, score, step, NO_RULE};
}

void patterns_predict(const Patterns *patterns, const Run *runs, size_t count,
                      Judgement *judgements)
{
    g_autofree uint32_t *list_scratch = book_new_scratch(patterns->list);
    g_autofree uint32_t *scratch = patterns->vote ? book_new_scratch(patterns->vote->book) : NULL;
    for (size_t index = 0; index < count; index++)
        judgements[index] =
            patterns->vote
                ? judge_by_vote(patterns, &runs[index], scratch, list_scratch)
                : judgement_of(patterns, book_judge(patterns->list, &runs[index], list_scratch));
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

/* Also caps each count at the highest level that a rule asks about, which keeps states finite. */
static void advance_capped(const RuleBook *book, uint32_t *state, Event event)
{
    matcher_advance(book->matcher, state, &event, 1);
    uint32_t *counts = state + book->matcher->first_count;
    for (uint32_t pattern = 0; pattern < book->patterns.count; pattern++)
        counts[pattern] = MIN(counts[pattern], book->highest_levels[pattern]);
}

/* The first rule that would fire after `event`, which may be the end of the run. */
static int32_t rule_after(const RuleBook *book, const uint32_t *state, Event event)
{
    enum {
        WORDS_ON_STACK = 256
    };
    uint32_t small[WORDS_ON_STACK], words = book->matcher->word_count;
    g_autofree uint32_t *large = words > WORDS_ON_STACK ? g_new(uint32_t, words) : NULL;
    uint32_t *next = memcpy(large ? large : small, state, words * sizeof *state);
    matcher_advance(book->matcher, next, &event, 1);
    return book_first_rule(book, next + book->matcher->first_count, event != BOUNDARY);
}

size_t patterns_state_size(const Patterns *patterns)
{
    bool steps = !patterns->vote && patterns_rule_count(patterns) > 0;
    return steps ? patterns->list->matcher->word_count * sizeof(uint32_t) : 0;
}

void patterns_start(const Patterns *patterns, void *state)
{
    if (patterns_state_size(patterns))
        matcher_start(patterns->list->matcher, state);
}

Judgement patterns_judge(const Patterns *patterns, const void *state, Event event)
{
    int32_t rule =
        patterns_state_size(patterns) ? rule_after(patterns->list, state, event) : NOT_FIRED;
    return rule == NOT_FIRED ? (Judgement){WHYSEQ_PASS, 0, 0, NO_RULE}
                             : judgement_of(patterns, (Firing){rule});
}

void patterns_advance(const Patterns *patterns, void *state, Event event)
{
    if (patterns_state_size(patterns))
        advance_capped(patterns->list, state, event);
}

static whyseq_verdict machine_step(const void *context, void *state, Event event)
{
    const RuleBook *book = context;
    advance_capped(book, state, event);
    const uint32_t *counts = (uint32_t *)state + book->matcher->first_count;
    return book_first_rule(book, counts, true) == NOT_FIRED ? WHYSEQ_PASS : WHYSEQ_FAIL;
}

static whyseq_verdict machine_verdict(const void *context, const void *state)
{
    return rule_after(context, state, BOUNDARY) == NOT_FIRED ? WHYSEQ_PASS : WHYSEQ_FAIL;
}

static Dfa *rule_automaton(const Patterns *patterns, int32_t rule, size_t state_limit,
                           whyseq_error **error)
{
    size_t event_count = alphabet_size(patterns->alphabet);
    g_autoptr(RuleBook) book = book_new();
    if (book_add(book, &book_rules(patterns->list)[rule], book_patterns(patterns->list), error) ==
            NO_STATE ||
        !book_close(book, event_count, error))
        return NULL;
    g_autofree uint32_t *start = book_new_scratch(book);
    matcher_start(book->matcher, start);
    Machine machine = {book,         book->matcher->word_count * sizeof *start,
                       event_count,  start,
                       machine_step, machine_verdict};
    return dfa_explore(&machine, state_limit, error);
}

Dfa *patterns_automaton(const Patterns *patterns, int32_t rule, size_t state_limit,
                        whyseq_error **error)
{
    if (rule != WHOLE_MODEL)
        return rule_automaton(patterns, rule, state_limit, error);
    if (patterns->vote) {
        fail(error, WHYSEQ_ERROR_UNSUPPORTED,
             "its failure patterns decide by a vote, which has no automaton. For a short list "
             "that has, learn the same runs with --learner rules and without `boost`");
        return NULL;
    }
    Dfa *whole = dfa_new(1, alphabet_size(patterns->alphabet), error);
    for (size_t index = 0; whole && index < patterns_rule_count(patterns); index++) {
        g_autoptr(Dfa) earlier = whole;
        g_autoptr(Dfa) one = rule_automaton(patterns, index, state_limit, error);
        whole = one ? dfa_product(earlier, one, verdict_worse, state_limit, error) : NULL;
    }
    return whole;
}
