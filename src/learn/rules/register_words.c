#include "learn/rules/register_words.h"

#include "base/table.h"

enum {
    MOST_EFFECTS_IN_PASSING = 7,
    NAMES_IN_A_GIST = 3,
    LETTERS = 26
};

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

bool is_intricate(const GuardSet *set, unsigned index)
{
    const Register *target = &set->registers[index];
    for (uint32_t place = 0; place < target->effect_count; place++) {
        const Effect *effect = &target->effects[place];
        if (effect_is_conditional(effect) && (effect->otherwise != target->usual ||
                                              previous_event(set, effect->condition) == NO_EVENT))
            return true;
    }
    return target->effect_count > MOST_EFFECTS_IN_PASSING;
}

/* Appends "b", "a b" or "b (when ...)". */
static void append_cause(GString *text, const Speaker *speaker, const Effect *effect,
                         Operation operation)
{
    Test condition = effect->condition;
    condition.below ^= effect->operation != operation;
    bool is_conditional = effect_is_conditional(effect);
    Event previous = is_conditional ? previous_event(speaker->set, condition) : NO_EVENT;
    if (previous != NO_EVENT)
        g_string_append_printf(text, "%s ", alphabet_word(speaker->alphabet, previous));
    g_string_append(text, alphabet_word(speaker->alphabet, effect->event));
    if (is_conditional && previous == NO_EVENT) {
        append_clause(g_string_append(text, " (when "), speaker, condition, false);
        g_string_append_c(text, ')');
    }
}

/* "a, b or c", or null. A gist leaves out the conditions, and all but the first few names. */
static char *list_causes(const Speaker *speaker, const Register *target, Operation operation,
                         bool is_gist)
{
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    for (uint32_t place = 0; operation != target->usual && place < target->effect_count; place++)
        if (target->effects[place].operation == operation ||
            target->effects[place].otherwise == operation)
            g_ptr_array_add(effects, &target->effects[place]);
    GString *text = g_string_new(nullptr);
    for (unsigned place = 0; place < effects->len; place++) {
        const Effect *effect = effects->pdata[place];
        if (is_gist && place == NAMES_IN_A_GIST && place + 1 < effects->len) {
            g_string_append(text, " and others");
            break;
        }
        g_string_append(text, place == 0 ? "" : place + 1 < effects->len ? ", " : " or ");
        if (is_gist)
            g_string_append(text, alphabet_word(speaker->alphabet, effect->event));
        else
            append_cause(text, speaker, effect, operation);
    }
    return g_string_free(text, effects->len == 0);
}

Account account_of(const Speaker *speaker, unsigned index)
{
    Account account = {&speaker->set->registers[index]};
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        account.causes[operation] = list_causes(speaker, account.target, operation, false);
    return account;
}

void account_clear(Account *account)
{
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        g_free(account->causes[operation]);
}

bool account_has_only(const Account *account, unsigned operations)
{
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        if (account->causes[operation] && !(operations & OPERATION_BIT(operation)))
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
           account_has_only(account, OPERATION_BIT(OPERATION_SET) | OPERATION_BIT(OPERATION_CLEAR));
}

const char *account_as_pulse(const Account *account)
{
    const Register *target = account->target;
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        if (account->causes[operation] && operation != OPERATION_SET)
            return nullptr;
    bool fades = target->top == 1 && target->start == 0 && target->usual == OPERATION_CLEAR;
    return fades ? account->causes[OPERATION_SET] : nullptr;
}

void append_since(GString *text, const char *causes)
{
    if (causes)
        g_string_append_printf(text, " since the last %s", causes);
}

/* "a turns it on" in a definition; "set by a" in a gist, which leaves out those with no `done`. */
typedef struct {
    const char *does, *done;
} Verb;

static Verb verb_of(const Register *target, Operation operation)
{
    static const Verb for_flags[OPERATION_COUNT] = {
        [OPERATION_KEEP] = {"leaves it"},
        [OPERATION_SET] = {"turns it on", "set"},
        [OPERATION_CLEAR] = {"turns it off", "cleared"},
        [OPERATION_RAISE] = {"turns it on", "set"},
        [OPERATION_LOWER] = {"turns it off", "cleared"},
        [OPERATION_TOGGLE] = {"flips it", "flipped"},
        [OPERATION_RESET] = {"resets it"},
    };
    static const Verb for_counters[OPERATION_COUNT] = {
        [OPERATION_KEEP] = {"leaves it"},
        [OPERATION_SET] = {"fills it", "filled"},
        [OPERATION_CLEAR] = {"empties it", "emptied"},
        [OPERATION_RAISE] = {"raises it", "raised"},
        [OPERATION_LOWER] = {"lowers it", "lowered"},
        [OPERATION_TOGGLE] = {"flips it"},
        [OPERATION_RESET] = {"resets it", "reset"},
    };
    return (target->top == 1 ? for_flags : for_counters)[operation];
}

/* Appends "starts off; a turns it on; ...", but not the operations in the set `told`. */
static void append_workings(GString *text, const Account *account, unsigned told)
{
    const Register *target = account->target;
    if (target->top == 1)
        g_string_append(text, target->start ? "starts on" : "starts off");
    else
        g_string_append_printf(text, "starts at %u and stays within 0 to %u", target->start,
                               target->top);
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++)
        if (account->causes[operation] && !(told & OPERATION_BIT(operation)))
            g_string_append_printf(text, "; %s %s", account->causes[operation],
                                   verb_of(target, operation).does);
    if (target->usual != OPERATION_KEEP)
        g_string_append_printf(text, "; any other event %s", verb_of(target, target->usual).does);
}

static void append_value(GString *text, const Register *target, Test test)
{
    if (target->top == 1)
        g_string_append(text, test.below ? " is off" : " is on");
    else if (test.below && test.level == 1)
        g_string_append(text, " is 0");
    else
        g_string_append_printf(text, " is %s %u", test.below ? "below" : "at least", test.level);
}

/* Returns whether the flag is of a kind that has its own words. */
static bool append_flag_idiom(GString *text, const Account *account, Test test)
{
    const char *away, *back, *pulse = account_as_pulse(account);
    const char *togglers = account->causes[OPERATION_TOGGLE];
    bool has_moved = test.below == account->target->start;
    if (pulse) {
        g_string_append_printf(text, "it %s right after %s", has_moved ? "comes" : "does not come",
                               pulse);
        return true;
    }
    if (account_as_latch(account, &away, &back))
        g_string_append_printf(text, "%s%s has happened", has_moved ? "" : "no ", away);
    else if (togglers && account_has_only(account, OPERATION_BIT(OPERATION_TOGGLE) |
                                                       OPERATION_BIT(to_start(account->target))))
        g_string_append_printf(text, "%s has happened an %s number of times", togglers,
                               has_moved ? "odd" : "even");
    else
        return false;
    append_since(text, back);
    return true;
}

static void append_plain_clause(GString *text, const Account *account, Test test)
{
    const Register *target = account->target;
    const char *raisers = account->causes[OPERATION_RAISE],
               *lowerers = account->causes[OPERATION_LOWER];
    if (target->top == 1 && append_flag_idiom(text, account, test))
        return;
    if (raisers && !target->start &&
        account_has_only(account,
                         OPERATION_BIT(OPERATION_RAISE) | OPERATION_BIT(OPERATION_CLEAR))) {
        g_string_append_printf(text, "%s has happened %s %u time%s", raisers,
                               test.below ? "fewer than" : "at least", test.level,
                               plural(test.level));
        append_since(text, account->causes[OPERATION_CLEAR]);
        return;
    }
    bool is_difference = raisers && lowerers;
    if (is_difference)
        g_string_append_printf(text, "the count of %s minus %s", raisers, lowerers);
    else
        g_string_append(text, target->top == 1 ? "a switch" : "a counter");
    append_value(text, target, test);
    append_workings(g_string_append(text, " (it "), account,
                    is_difference ? OPERATION_BIT(OPERATION_RAISE) | OPERATION_BIT(OPERATION_LOWER)
                                  : 0);
    g_string_append_c(text, ')');
}

static void append_label(GString *text, const Speaker *speaker, uint16_t index)
{
    unsigned number = 0;
    while (number < speaker->labelled->len &&
           g_array_index(speaker->labelled, uint16_t, number) != index)
        number++;
    if (number == speaker->labelled->len)
        g_array_append_val(speaker->labelled, index);
    g_string_append_printf(text, "%s %c",
                           speaker->set->registers[index].top == 1 ? "switch" : "counter",
                           'A' + number % LETTERS);
    if (number >= LETTERS)
        g_string_append_printf(text, "%u", number / LETTERS);
}

static void append_gist(GString *text, const Speaker *speaker, const Register *target)
{
    const char *separator = " (";
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++) {
        const char *verb = verb_of(target, operation).done;
        g_autofree char *causes = list_causes(speaker, target, operation, true);
        if (!verb || (!causes && operation != target->usual))
            continue;
        g_string_append_printf(text, "%s%s by %s", separator, verb,
                               causes ? causes : "most events");
        separator = "; ";
    }
    g_string_append(text, *separator == ';' ? ")" : "");
}

void append_clause(GString *text, const Speaker *speaker, Test test, bool with_gist)
{
    if (!is_intricate(speaker->set, test.index)) {
        g_auto(Account) account = account_of(speaker, test.index);
        append_plain_clause(text, &account, test);
        return;
    }
    const Register *target = &speaker->set->registers[test.index];
    append_label(text, speaker, test.index);
    append_value(text, target, test);
    if (with_gist)
        append_gist(text, speaker, target);
}

void append_definition(GString *text, const Speaker *speaker, unsigned index)
{
    g_auto(Account) account = account_of(speaker, index);
    append_label(text, speaker, index);
    append_workings(g_string_append_c(text, ' '), &account, 0);
}
