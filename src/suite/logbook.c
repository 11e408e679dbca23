#include "suite/logbook.h"

#include "base/random.h"

/* Both tables are keyed by a 64-bit hash of the events. */
struct Logbook {
    GHashTable *steps;   /* Of a prefix: how its last step went. */
    GHashTable *endings; /* Of a whole run: its verdict plus WHYSEQ_VERDICT_COUNT times its mark. */
};

enum {
    STEP_AVAILABLE = 1,
    STEP_BLOCKED,
};

Logbook *logbook_new(void)
{
    Logbook *logbook = g_new(Logbook, 1);
    *logbook = (Logbook){g_hash_table_new(nullptr, nullptr), g_hash_table_new(nullptr, nullptr)};
    return logbook;
}

void logbook_free(Logbook *logbook)
{
    if (!logbook)
        return;
    g_hash_table_unref(logbook->steps);
    g_hash_table_unref(logbook->endings);
    g_free(logbook);
}

static void *extend_key(const void *key, Event event)
{
    return GSIZE_TO_POINTER(mix_bits(GPOINTER_TO_SIZE(key) + event + 1));
}

/* Keeps the first value other than 0. False if `value` is at odds with it. */
static bool enter(GHashTable *table, void *key, size_t value)
{
    size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(table, key));
    if (!known)
        g_hash_table_insert(table, key, GSIZE_TO_POINTER(value));
    return !known || !value || known % WHYSEQ_VERDICT_COUNT == value % WHYSEQ_VERDICT_COUNT;
}

bool logbook_add(Logbook *logbook, const Run *run)
{
    uint32_t available = run_available_length(run);
    bool agrees = true;
    void *key = nullptr;
    for (uint32_t step = 1; step <= run->length; step++) {
        key = extend_key(key, run->events[step - 1]);
        if (step <= available)
            agrees &= enter(logbook->steps, key, STEP_AVAILABLE);
        else if (run->verdict == WHYSEQ_BLOCKED && step == run->mark)
            agrees &= enter(logbook->steps, key, STEP_BLOCKED);
    }
    return enter(logbook->endings, key, run->verdict + (size_t)WHYSEQ_VERDICT_COUNT * run->mark) &&
           agrees;
}

bool logbook_recall(const Logbook *logbook, Run *run)
{
    void *key = nullptr, *ending;
    for (uint32_t step = 1; step <= run->length; step++) {
        key = extend_key(key, run->events[step - 1]);
        if (GPOINTER_TO_SIZE(g_hash_table_lookup(logbook->steps, key)) == STEP_BLOCKED) {
            run->verdict = WHYSEQ_BLOCKED;
            run->mark = step;
            return true;
        }
    }
    if (!g_hash_table_lookup_extended(logbook->endings, key, nullptr, &ending))
        return false;
    run->verdict = GPOINTER_TO_SIZE(ending) % WHYSEQ_VERDICT_COUNT;
    run->mark = GPOINTER_TO_SIZE(ending) / WHYSEQ_VERDICT_COUNT;
    return true;
}
