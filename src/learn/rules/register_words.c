#include "learn/rules/register_words.h"

/* Conditions within conditions are only hinted at, or a sentence could grow without bound. */
typedef struct {
    const GuardSet *set;
    const Alphabet *alphabet;
    bool is_nested;
} Speaker;

static Account give_account(Speaker speaker, unsigned index);

/* The one event that a test says came just before, or NO_EVENT. */
static Event previous_event(const GuardSet *set, Test test)
{
    const Register *source = &set->registers[test.index];
    if (test.below || source->top != 1 || source->start || source->usual != OPERATION_CLEAR ||
        source->effect_count != 1)
        return NO_EVENT;
    const Effect *effect = source->effects;
    return effect->operation == OPERATION_SET && !effect_is_conditional(effect) ? effect->event
                                                                                : NO_EVENT;
}

/* "b", "a b" or "b (when ...)". `condition` may be NULL. */
static char *name_cause(Speaker speaker, Event event, const Test *condition)
{
    GString *text = g_string_new(alphabet_word(speaker.alphabet, event));
    Event previous = condition ? previous_event(speaker.set, *condition) : NO_EVENT;
    if (previous != NO_EVENT) {
        g_string_prepend(g_string_prepend_c(text, ' '), alphabet_word(speaker.alphabet, previous));
    } else if (condition && speaker.is_nested) {
        g_string_append(text, " (at times)");
    } else if (condition) {
        speaker.is_nested = true;
        g_auto(Account) source = give_account(speaker, condition->index);
        append_clause(g_string_append(text, " (when "), &source, *condition);
        g_string_append_c(text, ')');
    }
    return g_string_free(text, false);
}

static char *list_causes(Speaker speaker, const Register *target, Operation operation)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t place = 0; operation != target->usual && place < target->effect_count; place++) {
        const Effect *effect = &target->effects[place];
        Test condition = effect->condition;
        condition.below ^= effect->operation != operation;
        if (effect->operation == operation || effect->otherwise == operation)
            g_ptr_array_add(names, name_cause(speaker, effect->event,
                                              effect_is_conditional(effect) ? &condition : NULL));
    }
    GString *text = g_string_new(NULL);
    for (unsigned place = 0; place < names->len; place++)
        g_string_append_printf(text, "%s%s",
                               place == 0               ? ""
                               : place + 1 < names->len ? ", "
                                                        : " or ",
                               (char *)names->pdata[place]);
    return g_string_free(text, names->len == 0);
}

static Account give_account(Speaker speaker, unsigned index)
{
    Account account = {&speaker.set->registers[index]};
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        account.causes[operation] = list_causes(speaker, account.target, operation);
    return account;
}

Account account_of(const GuardSet *set, const Alphabet *alphabet, unsigned index)
{
    return give_account((Speaker){set, alphabet}, index);
}

void account_clear(Account *account)
{
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        g_free(account->causes[operation]);
}

bool account_has_only(const Account *account, Operation first, Operation second, Operation third)
{
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        if (account->causes[operation] && operation != first && operation != second &&
            operation != third)
            return false;
    return account->target->usual == OPERATION_KEEP;
}

static Operation to_start(const Register *target)
{
    if (target->start == 0)
        return OPERATION_CLEAR;
    return target->start == target->top ? OPERATION_SET : OPERATION_RESET;
}

bool account_as_latch(const Account *account, const char **away, const char **back)
{
    *away = account->causes[account->target->start ? OPERATION_CLEAR : OPERATION_SET];
    *back = account->causes[to_start(account->target)];
    return *away && account->target->top == 1 &&
           account_has_only(account, OPERATION_SET, OPERATION_CLEAR, OPERATION_KEEP);
}

const char *account_as_pulse(const Account *account)
{
    const Register *target = account->target;
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        if (account->causes[operation] && operation != OPERATION_SET)
            return NULL;
    bool fades = target->top == 1 && target->start == 0 && target->usual == OPERATION_CLEAR;
    return fades ? account->causes[OPERATION_SET] : NULL;
}

void append_since(GString *text, const char *causes)
{
    if (causes)
        g_string_append_printf(text, " since the last %s", causes);
}

/* Appends "; `causes` `verb`" for each operation that is not in the set `told`. */
static void append_workings(GString *text, const Account *account, unsigned told)
{
    static const char *const for_flags[OPERATION_COUNT] = {
        "leaves it",    "turns it on", "turns it off", "turns it on",
        "turns it off", "flips it",    "resets it"};
    static const char *const for_counters[OPERATION_COUNT] = {
        "leaves it", "fills it", "empties it", "raises it", "lowers it", "flips it", "resets it"};
    const char *const *verbs = account->target->top == 1 ? for_flags : for_counters;
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        if (account->causes[operation] && !(told >> operation & 1))
            g_string_append_printf(text, "; %s %s", account->causes[operation], verbs[operation]);
    if (account->target->usual != OPERATION_KEEP)
        g_string_append_printf(text, "; any other event %s", verbs[account->target->usual]);
    g_string_append_c(text, ')');
}

static void append_flag_clause(GString *text, const Account *account, Test test)
{
    const char *away, *back, *pulse = account_as_pulse(account);
    bool has_moved = test.below == account->target->start;
    if (pulse) {
        g_string_append_printf(text, "it %s right after %s", has_moved ? "comes" : "does not come",
                               pulse);
    } else if (account_as_latch(account, &away, &back)) {
        g_string_append_printf(text, "%s%s has happened", has_moved ? "" : "no ", away);
        append_since(text, back);
    } else if (account->causes[OPERATION_TOGGLE] &&
               account_has_only(account, OPERATION_TOGGLE, to_start(account->target),
                                OPERATION_KEEP)) {
        g_string_append_printf(text, "%s has happened an %s number of times",
                               account->causes[OPERATION_TOGGLE], has_moved ? "odd" : "even");
        append_since(text, back);
    } else {
        g_string_append_printf(text, "a switch is %s (it starts %s", test.below ? "off" : "on",
                               account->target->start ? "on" : "off");
        append_workings(text, account, 0);
    }
}

static void append_counter_clause(GString *text, const Account *account, Test test)
{
    const Register *target = account->target;
    const char *raisers = account->causes[OPERATION_RAISE];
    if (raisers && !target->start &&
        account_has_only(account, OPERATION_RAISE, OPERATION_CLEAR, OPERATION_KEEP)) {
        g_string_append_printf(text, "%s has happened %s %u time%s", raisers,
                               test.below ? "fewer than" : "at least", test.level,
                               test.level == 1 ? "" : "s");
        append_since(text, account->causes[OPERATION_CLEAR]);
        return;
    }
    const char *lowerers = raisers ? account->causes[OPERATION_LOWER] : NULL;
    g_string_append_printf(text, "%s%s%s%s is ", raisers ? "the count of " : "a counter",
                           raisers ? raisers : "", lowerers ? " minus " : "",
                           lowerers ? lowerers : "");
    if (test.below && test.level == 1)
        g_string_append_c(text, '0');
    else
        g_string_append_printf(text, test.below ? "below %u" : "at least %u", test.level);
    g_string_append_printf(text, " (it starts at %u and stays within 0 to %u", target->start,
                           target->top);
    append_workings(text, account, raisers ? 1U << OPERATION_RAISE | 1U << OPERATION_LOWER : 0);
}

void append_clause(GString *text, const Account *account, Test test)
{
    (account->target->top == 1 ? append_flag_clause : append_counter_clause)(text, account, test);
}
