#include "features/selection.h"

#include <stdlib.h>

#include "base/compare.h"
#include "base/random.h"
#include "features/census.h"

enum {
    MOST_COUNTED_EVENTS = 1024,   /* Bounds the census's memory, */
    MOST_COUNTED_PAIRS = 1 << 27, /* and its time. */
};

typedef struct {
    Event event;
    size_t runs;
} Presence;

static int commonest_first(const void *left_item, const void *right_item)
{
    const Presence *left = left_item, *right = right_item;
    if (left->runs != right->runs)
        return left->runs > right->runs ? -1 : 1;
    return left->event - right->event;
}

/* Marks the events that most runs hold, and returns how many runs the census can afford. */
static size_t plan_census(const Examples *examples, size_t event_count, bool *paired)
{
    g_autofree Presence *presences = g_new0(Presence, event_count + 1);
    g_autoptr(Profile) profile = profile_new(event_count, paired, 0);
    size_t affordable = 0, pairs = 0;
    for (; affordable < examples->count && pairs < MOST_COUNTED_PAIRS; affordable++) {
        profile_read(profile, &examples->runs[affordable]);
        for (size_t slot = 1; slot < profile->slot_count; slot++)
            presences[profile->events[slot]].runs++;
        size_t side = MIN(profile->slot_count, MOST_COUNTED_EVENTS);
        pairs += side * side;
    }
    for (size_t event = 0; event < event_count; event++)
        presences[event].event = (Event)event;
    qsort(presences, event_count, sizeof *presences, commonest_first);
    for (size_t rank = 0; rank < MIN(event_count, MOST_COUNTED_EVENTS); rank++)
        paired[presences[rank].event] = true;
    return affordable;
}

/* The first fold has no say in relevance, so that it can still validate. */
static Witness *call_witnesses(const Examples *examples, size_t count)
{
    Witness *witnesses = g_new(Witness, count);
    double total = 0, bad = 0;
    for (size_t index = 0; index < count; index++) {
        double weight = examples->folds[index] == 0 ? 0 : examples->weights[index];
        witnesses[index] =
            (Witness){&examples->runs[index], weight,
                      .salt = mix_bits(index + 1) - mix_bits((index + 1) % count + 1)};
        total += weight;
        bad += weight * example_is_bad(examples, index);
    }
    for (size_t index = 0; index < count; index++)
        witnesses[index].target =
            witnesses[index].weight * (example_is_bad(examples, index) - bad / MAX(total, 1));
    return witnesses;
}

typedef struct {
    const FeatureSet *set;
    Census census;
    GArray *findings[MOST_EXTRACTORS];
} Candidates;

static void count_part(void *context, size_t part, [[maybe_unused]] int worker)
{
    Candidates *candidates = context;
    candidates->findings[part] =
        census_take(&candidates->census, candidates->set->extractors[part]);
}

/* Keeps the first of each group of equal columns, and returns the sizes of the groups. */
static GArray *drop_duplicates(Candidates *candidates)
{
    GArray *copies = g_array_new(false, false, sizeof(float));
    g_autoptr(GHashTable) groups = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t part = 0; part < candidates->set->count; part++) {
        GArray *findings = candidates->findings[part];
        Finding *items = (Finding *)findings->data;
        size_t kept = 0;
        for (size_t index = 0; index < findings->len; index++) {
            guint group = GPOINTER_TO_UINT(g_hash_table_lookup(groups, &items[index].fingerprint));
            if (group) {
                g_array_index(copies, float, group - 1)++;
                continue;
            }
            items[kept] = items[index];
            g_array_append_vals(copies, &(float){1}, 1);
            g_hash_table_insert(groups, &items[kept++].fingerprint, GUINT_TO_POINTER(copies->len));
        }
        g_array_set_size(findings, kept);
    }
    return copies;
}

static int most_relevant_first(const void *left_item, const void *right_item)
{
    const Finding *left = left_item, *right = right_item;
    return COMPARE(right->relevance, left->relevance);
}

/* The extractors take turns, or the many near-copies of one good column would crowd out the rest.
 */
static void keep_most_relevant(Candidates *candidates, size_t most)
{
    size_t parts = candidates->set->count, quotas[MOST_EXTRACTORS] = {};
    for (size_t part = 0, taken = 0; taken < most; part = (part + 1) % parts)
        if (quotas[part] < candidates->findings[part]->len) {
            quotas[part]++;
            taken++;
        }
    for (size_t part = 0; part < parts; part++) {
        g_array_sort(candidates->findings[part], most_relevant_first);
        g_array_set_size(candidates->findings[part], quotas[part]);
    }
}

static FeatureMap *map_of(const Candidates *candidates, size_t count)
{
    FeatureMap *map = feature_map_new(candidates->set, candidates->census.event_count, count);
    for (size_t part = 0, end = 0; part < candidates->set->count; part++) {
        const GArray *findings = candidates->findings[part];
        for (size_t index = 0; index < findings->len; index++)
            map->columns[end++] = g_array_index(findings, Finding, index).column;
        map->ends[part] = end;
    }
    feature_map_pair(map);
    return map;
}

static Selection choose(Candidates *candidates, size_t most, const Job *job)
{
    Selection selection = {};
    for (size_t part = 0; part < candidates->set->count; part++)
        selection.varying_columns += candidates->findings[part]->len;
    GArray *copies = drop_duplicates(candidates);
    size_t distinct = copies->len;
    selection.used_labels = distinct > most;
    if (selection.used_labels) {
        g_array_unref(copies);
        keep_most_relevant(candidates, most);
        selection.varying_columns = most;
        job_note(job,
                 "selected the %zu of %zu distinct feature columns that follow the verdict best",
                 most, distinct);
    } else {
        selection.copies = (float *)g_array_free(copies, false);
    }
    selection.map = map_of(candidates, MIN(distinct, most));
    return selection;
}

Selection select_columns(const Examples *examples, const FeatureSet *set, size_t event_count,
                         size_t most, const Job *job)
{
    g_autofree bool *paired = g_new0(bool, event_count);
    size_t witness_count = examples->count;
    if (feature_set_has_pairs(set)) {
        witness_count = plan_census(examples, event_count, paired);
        if (event_count > MOST_COUNTED_EVENTS)
            job_note(job, "selected the %d commonest of %zu events for the features of pairs",
                     MOST_COUNTED_EVENTS, event_count);
        if (witness_count < examples->count)
            job_note(job, "selected feature columns on %zu of %zu distinct runs", witness_count,
                     examples->count);
    }
    g_autofree Witness *witnesses = call_witnesses(examples, witness_count);
    Candidates candidates = {.set = set,
                             .census = {.witnesses = witnesses,
                                        .witness_count = witness_count,
                                        .event_count = event_count,
                                        .window = set->window,
                                        .paired = paired}};
    parallel_for(job->threads, set->count, count_part, &candidates);
    Selection selection = choose(&candidates, most, job);
    for (size_t part = 0; part < set->count; part++)
        g_array_unref(candidates.findings[part]);
    return selection;
}
