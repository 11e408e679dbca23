/* The list of patterns followed a step at a time, and its automata. */
#include "automata/machine.h"
#include "learn/rules/patterns/model.h"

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
    g_autofree uint32_t *large = words > WORDS_ON_STACK ? g_new(uint32_t, words) : nullptr;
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
                             : list_judgement(patterns, (Firing){rule});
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
        return nullptr;
    g_autofree uint32_t *start = book_new_scratch(book);
    matcher_start(book->matcher, start);
    Machine machine = {.context = book,
                       .state_size = book->matcher->word_count * sizeof *start,
                       .event_count = event_count,
                       .start = start,
                       .step = machine_step,
                       .verdict = machine_verdict};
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
        return nullptr;
    }
    Dfa *whole = dfa_new(1, alphabet_size(patterns->alphabet), error);
    for (size_t index = 0; whole && index < patterns_rule_count(patterns); index++) {
        g_autoptr(Dfa) earlier = whole;
        g_autoptr(Dfa) one = rule_automaton(patterns, index, state_limit, error);
        whole = one ? dfa_product(earlier, one, verdict_worse, state_limit, error) : nullptr;
    }
    return whole;
}
