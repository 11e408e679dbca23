/* An independent judge of coverage: it lists, as text, every target that some events cover. It
 * shares no code with the generator. */
#pragma once

#include "support/fixtures.h"

static inline GHashTable *target_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
}

/* Tries every subset of the positions, so `length` must be small. Spells targets as reports do. */
static inline void add_targets(GHashTable *targets, const char *cover, const char *const *events,
                               unsigned length)
{
    int strength = strchr(cover, ':') ? atoi(strchr(cover, ':') + 1) : 1;
    for (unsigned subset = 1; subset < 1U << length; subset++) {
        unsigned shifted = subset >> __builtin_ctz(subset);
        if (__builtin_popcount(subset) != strength ||
            (g_str_has_prefix(cover, "adjacent") && (shifted & (shifted + 1))))
            continue;
        GString *target = g_string_new(nullptr);
        for (unsigned position = 0; position < length; position++) {
            if (!(subset >> position & 1))
                continue;
            if (target->len)
                g_string_append(target, g_str_has_prefix(cover, "order") ? " ... " : " ");
            g_string_append(target, events[position]);
            if (g_str_has_prefix(cover, "array"))
                g_string_append_printf(target, "@%u", position + 1);
        }
        g_hash_table_add(targets, g_string_free(target, false));
    }
}

/* Ended by NULL. Release the array with g_free. */
static inline const char **names_of(const whyseq_runs *runs, size_t index)
{
    const char **names = g_new0(const char *, whyseq_runs_length(runs, index) + 1);
    for (size_t step = 1; step <= whyseq_runs_length(runs, index); step++)
        names[step - 1] = whyseq_runs_event(runs, index, step);
    return names;
}

static inline GHashTable *targets_of(const whyseq_runs *runs, const char *cover)
{
    GHashTable *targets = target_set_new();
    for (size_t index = 0; index < whyseq_runs_count(runs); index++) {
        g_autofree const char **names = names_of(runs, index);
        add_targets(targets, cover, names, whyseq_runs_length(runs, index));
    }
    return targets;
}

static inline void assert_subset(GHashTable *part, GHashTable *whole)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, part);
    for (void *target; g_hash_table_iter_next(&iterator, &target, nullptr);)
        if (!g_hash_table_contains(whole, target))
            g_error("%s is missing", (char *)target);
}

/* The program under test, over the events "0" to "4". 1 is blocked right after 0, 3 right after
 * 1 2, and 4 until there has been a 2. Returns the blocked step, or 0. */
static inline unsigned compound_blocked_step(const char *const *events, size_t length)
{
    bool has_two = false;
    for (unsigned index = 0; index < length; index++) {
        char event = *events[index], last = index ? *events[index - 1] : 0;
        if ((event == '1' && last == '0') || (event == '4' && !has_two) ||
            (event == '3' && last == '2' && index > 1 && *events[index - 2] == '1'))
            return index + 1;
        has_two |= event == '2';
    }
    return 0;
}

/* The `code`th of the runs of `length` over those five events. */
static inline void compound_run(unsigned code, unsigned length, const char **events)
{
    static const char *const names[] = {"0", "1", "2", "3", "4"};
    for (unsigned index = 0; index < length; index++, code /= 5)
        events[index] = names[code % 5];
}
