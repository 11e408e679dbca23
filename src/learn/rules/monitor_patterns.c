/* A monitor's failure patterns, as straight-line code over the last few events. */
#include "learn/rules/monitor.h"
#include "learn/rules/patterns/model.h"

/* In `recent` an event is its number plus 2, the boundary is 1, and what lies before the run is 0.
 */
constexpr unsigned RECENT_BOUNDARY = 1U;

static const char no_patterns[] =
    "static inline void run_patterns_start(run_monitor *m) { (void)m; }\n"
    "static inline run_verdict run_patterns_step(run_monitor *m, int32_t event)\n"
    "{ (void)event; return m->verdict; }\n"
    "static inline run_verdict run_patterns_end(run_monitor *m) { return m->verdict; }\n\n";

static size_t count_conditions(const RuleBook *book)
{
    size_t count = 0;
    for (uint32_t pattern = 0; pattern < book->patterns.count; pattern++)
        count += book_patterns(book)[pattern].condition_count;
    return count;
}

static void append_book_fields(GString *text, const RuleBook *book, const char *name)
{
    g_string_append_printf(text, "    uint16_t %s_counters[%zu], %s_counts[%u];\n", name,
                           MAX(count_conditions(book), 1), name, MAX(book->patterns.count, 1));
}

void monitor_write_pattern_fields(const Patterns *patterns, GString *text)
{
    if (!patterns)
        return;
    g_string_append_printf(text, "    uint32_t recent[%d], settled[%zu];\n", MAX_PHRASE,
                           MAX(patterns_rule_count(patterns), 1));
    append_book_fields(text, patterns->list, "list");
    if (patterns->vote) {
        append_book_fields(text, patterns->vote->book, "vote");
        g_string_append(text, "    uint64_t digest;\n");
    }
}

static void append_phrase(GString *text, const Phrase *phrase, bool broken)
{
    if (phrase->length == 0)
        g_string_append_c(text, '1');
    for (unsigned age = 0; age < phrase->length; age++) {
        Event event = phrase->events[phrase->length - 1 - age];
        g_string_append_printf(
            text, "%sm->recent[%u] %s %u", age ? " && " : "", age,
            broken && age == 0 ? "!=" : "==", event == BOUNDARY ? RECENT_BOUNDARY : event + 2U);
    }
}

static void append_counter(GString *text, const Condition *condition, const char *counter)
{
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++) {
        if (!counter_has(&condition->counter, trigger))
            continue;
        g_string_append(text, "    if (");
        append_phrase(text, &condition->counter.triggers[trigger], false);
        if (trigger == TRIGGER_RAISE)
            g_string_append_printf(text, " && %s < %u)\n        %s++;\n", counter,
                                   condition_top(condition), counter);
        else if (trigger == TRIGGER_LOWER)
            g_string_append_printf(text, " && %s > 0)\n        %s--;\n", counter, counter);
        else
            g_string_append_printf(text, ")\n        %s = 0;\n", counter);
    }
}

static void append_book(GString *text, const RuleBook *book, const char *name)
{
    size_t first_counter = 0;
    for (uint32_t number = 0; number < book->patterns.count; number++) {
        const Pattern *pattern = &book_patterns(book)[number];
        g_string_append(text, "    if (");
        append_phrase(text, &pattern->phrase, pattern->broken);
        for (unsigned index = 0; index < pattern->condition_count; index++)
            g_string_append_printf(
                text, " && m->%s_counters[%zu] %s %u", name, first_counter + index,
                pattern->conditions[index].below ? "<" : ">=", pattern->conditions[index].level);
        g_string_append_printf(text, " && m->%s_counts[%u] < %u)\n        m->%s_counts[%u]++;\n",
                               name, number, book->highest_levels[number], name, number);
        for (unsigned index = 0; index < pattern->condition_count; index++) {
            g_autofree char *counter =
                g_strdup_printf("m->%s_counters[%zu]", name, first_counter++);
            append_counter(text, &pattern->conditions[index], counter);
        }
    }
}

/* Clauses that ask for at least so many matches, or for fewer. */
typedef enum {
    OCCURRENCES,
    COMPLEMENTS,
} ClauseKind;

/* Each clause of that kind, after " && ". */
static void append_clauses(GString *text, const PatternRule *rule, const char *name,
                           ClauseKind kind)
{
    for (const Clause *clause = rule->clauses; clause < rule->clauses + rule->clause_count;
         clause++)
        if (clause->below == (kind == COMPLEMENTS))
            g_string_append_printf(text, " && m->%s_counts[%u] %s %u", name, clause->pattern,
                                   clause->below ? "<" : ">=", clause->level);
}

static void append_advance(GString *text, const Patterns *patterns)
{
    g_string_append_printf(
        text,
        "static inline void run_patterns_advance(run_monitor *m, uint32_t latest)"
        "\n{\n    for (int age = %d; age > 0; age--)\n"
        "        m->recent[age] = m->recent[age - 1];\n"
        "    m->recent[0] = latest;\n",
        MAX_PHRASE - 1);
    append_book(text, patterns->list, "list");
    if (patterns->vote)
        append_book(text, patterns->vote->book, "vote");
    g_string_append(text, "    /* One more than the step by which all that a rule looks for had "
                          "occurred. */\n");
    for (uint32_t number = 0; number < patterns->list->rules.count; number++) {
        const PatternRule *rule = &book_rules(patterns->list)[number];
        bool only_complements = true;
        for (unsigned index = 0; index < rule->clause_count; index++)
            only_complements &= rule->clauses[index].below;
        g_string_append_printf(text, only_complements ? "    if (1" : "    if (!m->settled[%u]",
                               number);
        append_clauses(text, rule, "list", OCCURRENCES);
        g_string_append_printf(text, ")\n        m->settled[%u] = m->length + 1;\n", number);
    }
    g_string_append(text, "}\n\n");
}

/* Sets `step` and `rule` to the first listed rule that fires, unless `rule` is set already. */
static void append_first_rule(GString *text, const RuleBook *list, size_t first_rule,
                              bool only_final)
{
    for (uint32_t number = 0; number < list->rules.count; number++) {
        const PatternRule *rule = &book_rules(list)[number];
        if (only_final && !pattern_rule_is_final(rule))
            continue;
        g_string_append_printf(text, "    if (m->rule < 0 && m->settled[%u]", number);
        append_clauses(text, rule, "list", COMPLEMENTS);
        g_string_append_printf(
            text, ")\n        run_monitor_decide(m, RUN_PASS, m->settled[%u] - 1, %zu);\n", number,
            first_rule + number);
    }
}

static void append_vote(GString *text, const Vote *vote)
{
    g_string_append_printf(text, "    int64_t votes = %d;\n", vote->bias);
    for (uint32_t number = 0; number < vote->book->rules.count; number++) {
        g_string_append(text, "    if (1");
        append_clauses(text, &book_rules(vote->book)[number], "vote", OCCURRENCES);
        append_clauses(text, &book_rules(vote->book)[number], "vote", COMPLEMENTS);
        g_string_append_printf(text, ")\n        votes += %d;\n", vote->weights[number]);
    }
    for (size_t index = 0; index < vote->precedent_count; index++)
        g_string_append_printf(text,
                               "    if ((m->digest & INT64_MAX) == UINT64_C(%" G_GUINT64_FORMAT
                               "))\n        votes = %d;\n",
                               vote->precedents[index].digest, vote->precedents[index].votes);
    g_string_append_printf(text,
                           "    if (votes < %d)\n"
                           "        return run_monitor_decide(m, RUN_PASS, 0, -1);\n"
                           "    return m->verdict = RUN_FAIL;\n}\n\n",
                           vote->threshold);
}

void monitor_write_patterns(const Patterns *patterns, size_t first_rule, GString *text)
{
    static const char list_decides[] =
        "    return m->verdict = m->rule < 0 ? RUN_PASS : RUN_FAIL;\n}\n\n";
    if (!patterns) {
        g_string_append(text, no_patterns);
        return;
    }
    g_string_append_printf(text,
                           "static inline void run_patterns_start(run_monitor *m)\n{\n"
                           "    m->recent[0] = %u;\n",
                           RECENT_BOUNDARY);
    if (patterns->vote)
        g_string_append(text, "    m->digest = " G_STRINGIFY(DIGEST_START) ";\n");
    g_string_append(text, "}\n\n");
    append_advance(text, patterns);

    g_string_append(text,
                    "static inline run_verdict run_patterns_step(run_monitor *m, int32_t event)"
                    "\n{\n    run_patterns_advance(m, (uint32_t)event + 2);\n");
    append_first_rule(text, patterns->list, first_rule, true);
    g_string_append(text, patterns->vote
                              ? "    m->digest = (m->digest ^ (uint32_t)event) * " G_STRINGIFY(
                                    DIGEST_FACTOR) ";\n    return RUN_PASS;\n}\n\n"
                              : list_decides);

    g_string_append_printf(text,
                           "static inline run_verdict run_patterns_end(run_monitor *m)\n{\n"
                           "    run_patterns_advance(m, %u);\n",
                           RECENT_BOUNDARY);
    append_first_rule(text, patterns->list, first_rule, false);
    if (patterns->vote)
        append_vote(text, patterns->vote);
    else
        g_string_append(text, list_decides);
}
