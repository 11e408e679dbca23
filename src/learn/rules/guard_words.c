#include "learn/rules/guard_words.h"

#include "learn/rules/register_words.h"

/* A sentence that has begun with the event's name. */
typedef struct {
    GString *text;
    const char *event;
    const char *hedge; /* "usually ", or empty. */
} Sentence;

static bool say_pulse(const Sentence *sentence, const Account *account, Test test)
{
    const char *causes = account_as_pulse(account);
    if (causes)
        g_string_append_printf(sentence->text,
                               test.below ? " %sworks only right after %s"
                                          : " is %sblocked right after %s",
                               sentence->hedge, causes);
    return causes;
}

static bool say_latch(const Sentence *sentence, const Account *account, Test test)
{
    GString *text = sentence->text;
    const char *away, *back, *hedge = sentence->hedge;
    if (!account_as_latch(account, &away, &back))
        return false;
    if (test.below != account->target->start) {
        g_string_append_printf(text, " %sneeds %s%s", hedge, back ? "" : "an earlier ", away);
        append_since(text, back);
    } else if (back) {
        g_string_append_printf(text, " is %sblocked after %s, until %s", hedge, away, back);
    } else if (g_str_equal(away, sentence->event)) {
        g_string_append_printf(text, " %sworks once only", hedge);
    } else {
        g_string_append_printf(text, " is %sblocked for good after %s", hedge, away);
    }
    return true;
}

/* Counters that the guarded event itself uses up. */
static bool say_allowance(const Sentence *sentence, const Account *account, Test test)
{
    const Register *target = account->target;
    const char *raisers = account->causes[OPERATION_RAISE],
               *lowerers = account->causes[OPERATION_LOWER];
    unsigned counting = OPERATION_BIT(OPERATION_RAISE) | OPERATION_BIT(OPERATION_LOWER) |
                        OPERATION_BIT(OPERATION_CLEAR);
    if (!raisers || target->start || !account_has_only(account, counting))
        return false;
    const char *clearers = account->causes[OPERATION_CLEAR];
    if (!test.below && !lowerers && test.level > 1 && g_str_equal(raisers, sentence->event)) {
        g_string_append_printf(sentence->text, " %sworks at most %u times", sentence->hedge,
                               test.level);
        append_since(sentence->text, clearers);
        return true;
    }
    if (!test.below || test.level != 1 || g_strcmp0(lowerers, sentence->event) != 0)
        return false;
    g_string_append_printf(sentence->text, " %sneeds more %s than %s", sentence->hedge, raisers,
                           lowerers);
    append_since(sentence->text, clearers);
    g_string_append_printf(sentence->text, " (the surplus stops at %u)", target->top);
    return true;
}

static bool has_other_guards(const GuardSet *set, const Guard *guard)
{
    for (const Guard *other = set->guards; other < set->guards + set->blocking_count; other++)
        if (other != guard && other->event == guard->event)
            return true;
    return false;
}

static bool say_idiom(const Sentence *sentence, const Speaker *speaker, Test test)
{
    if (is_intricate(speaker->set, test.index))
        return false;
    g_auto(Account) account = account_of(speaker, test.index);
    return say_pulse(sentence, &account, test) || say_latch(sentence, &account, test) ||
           say_allowance(sentence, &account, test);
}

static void say_guard(GString *text, const Speaker *speaker, const Guard *guard)
{
    const char *event = alphabet_word(speaker->alphabet, guard->event);
    bool is_reliable = guard->exceptions <= guard->held / 9; /* Right nine times in ten. */
    Sentence sentence = {g_string_assign(text, event), event, is_reliable ? "" : "usually "};
    if (guard->test_count == 0) {
        g_string_append(text, has_other_guards(speaker->set, guard)
                                  ? " is usually blocked at other times too"
                              : is_reliable ? " is never available"
                                            : " is usually blocked");
    } else if (guard->test_count > 1 || !say_idiom(&sentence, speaker, guard->tests[0])) {
        g_string_append_printf(text, " is %sblocked when ", sentence.hedge);
        for (unsigned place = 0; place < guard->test_count; place++)
            append_clause(g_string_append(text, place ? ", and " : ""), speaker,
                          guard->tests[place], true);
    }
}

void guard_set_explain(const GuardSet *set, const Alphabet *alphabet, Explanation *explanation)
{
    g_autoptr(GArray) labelled = g_array_new(false, false, sizeof(uint16_t));
    g_autoptr(GString) text = g_string_new(nullptr);
    Speaker speaker = {set, alphabet, labelled};
    for (const Guard *guard = set->guards; guard < set->guards + set->blocking_count; guard++) {
        say_guard(text, &speaker, guard);
        RuleSummary summary = {
            .sentence = text->str,
            .verdict = WHYSEQ_BLOCKED,
            .event = guard->event,
            .held = guard->held,
            .exceptions = guard->exceptions,
            .coverage = (double)guard->held / MAX(set->blocked_runs, 1),
            .example = guard->example,
            .example_length = guard->example_length,
        };
        explanation_add_rule(explanation, &summary);
    }
    for (unsigned place = 0; place < labelled->len; place++) {
        append_definition(g_string_truncate(text, 0), &speaker,
                          g_array_index(labelled, uint16_t, place));
        explanation_add_note(explanation, "%c%s.", g_ascii_toupper(text->str[0]), text->str + 1);
    }
}
