#include "runs/survey.h"

#include "base/compare.h"
#include "base/random.h"
#include "runs/spelling.h"

EventTally *survey_events(const Dataset *dataset)
{
    EventTally *tallies = g_new0(EventTally, alphabet_size(dataset->alphabet) + 1);
    for (size_t index = 0; index < dataset->count; index++) {
        const Run *run = &dataset->runs[index];
        uint32_t tried = run->verdict == WHYSEQ_UNKNOWN ? 0 : run_tried_length(run);
        for (uint32_t step = 0; step < tried; step++)
            tallies[run->events[step]].tried++;
        if (run->verdict == WHYSEQ_BLOCKED && run->mark)
            tallies[run->events[run->mark - 1]].blocked++;
    }
    return tallies;
}

static size_t largest(const size_t counts[WHYSEQ_VERDICT_COUNT])
{
    return MAX(counts[WHYSEQ_PASS], MAX(counts[WHYSEQ_FAIL], counts[WHYSEQ_BLOCKED]));
}

static void add_contradiction(Survey *survey, const Run *one, const Run *other)
{
    Contradiction pair = {*one, *other};
    if (other->line < one->line)
        pair = (Contradiction){*other, *one};
    g_array_append_val(survey->contradictions, pair);
}

/* Runs with the same events. */
typedef struct {
    double runs, bad;
} Group;

static Group survey_group(Survey *survey, const Run *runs, size_t count)
{
    size_t counts[WHYSEQ_VERDICT_COUNT] = {};
    for (size_t index = 0; index < count; index++)
        counts[runs[index].verdict]++;
    survey->distinct++;
    survey->best_right += largest(counts);
    /* A group is ordered by verdict. A marked block is left to the search over prefixes. */
    const Run *first = &runs[0], *last = &runs[count - 1];
    bool found_by_prefix =
        last->verdict == WHYSEQ_BLOCKED && last->mark && run_available_length(first) >= last->mark;
    if (first->verdict != last->verdict && !found_by_prefix)
        add_contradiction(survey, first, last);
    return (Group){(double)count, (double)(count - counts[WHYSEQ_PASS])};
}

static int compare_bad_shares(const void *left_item, const void *right_item)
{
    const Group *left = left_item, *right = right_item;
    double difference = right->bad * left->runs - left->bad * right->runs;
    return COMPARE(difference, 0);
}

/* The best F1 comes from flagging the groups down to some share of bad runs. */
static void find_best_f1(Survey *survey, GArray *groups, size_t bad_count)
{
    g_array_sort(groups, compare_bad_shares);
    double flagged = 0, caught = 0;
    for (size_t index = 0; index < groups->len; index++) {
        flagged += g_array_index(groups, Group, index).runs;
        caught += g_array_index(groups, Group, index).bad;
        survey->best_f1 = MAX(survey->best_f1, 2 * caught / (flagged + (double)bad_count));
    }
    survey->trivial_f1 = 2.0 * (double)bad_count / (double)(survey->labelled + bad_count);
}

static uint64_t extend_hash(uint64_t hash, Event event)
{
    return mix_bits(hash + event + 1);
}

static void find_prefix_contradictions(Survey *survey, const Dataset *dataset)
{
    g_autoptr(GHashTable) blocked = g_hash_table_new(nullptr, nullptr); /* Prefix hash to run. */
    uint32_t longest = 0;
    for (size_t index = 0; index < dataset->count; index++) {
        Run *run = &dataset->runs[index];
        if (run->verdict != WHYSEQ_BLOCKED || !run->mark)
            continue;
        uint64_t hash = 0;
        for (uint32_t step = 0; step < run->mark; step++)
            hash = extend_hash(hash, run->events[step]);
        g_hash_table_insert(blocked, GSIZE_TO_POINTER(hash), run);
        longest = MAX(longest, run->mark);
    }
    for (size_t index = 0; index < dataset->count; index++) {
        const Run *run = &dataset->runs[index];
        uint64_t hash = 0;
        for (uint32_t step = 0; step < MIN(longest, run_available_length(run)); step++) {
            hash = extend_hash(hash, run->events[step]);
            const Run *other = g_hash_table_lookup(blocked, GSIZE_TO_POINTER(hash));
            if (other) {
                add_contradiction(survey, run, other);
                g_hash_table_remove(blocked, GSIZE_TO_POINTER(hash));
            }
        }
    }
}

static int compare_places(const void *left_item, const void *right_item)
{
    const Run *left = &((const Contradiction *)left_item)->first;
    const Run *right = &((const Contradiction *)right_item)->first;
    int order = g_strcmp0(left->file, right->file);
    return order ? order : COMPARE(left->line, right->line);
}

Survey survey_runs(const Dataset *canonical)
{
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(canonical, counts);
    Survey survey = {.labelled = canonical->count,
                     .majority_right = largest(counts),
                     .contradictions = g_array_new(false, false, sizeof(Contradiction))};
    g_autoptr(GArray) with_bad_runs = g_array_new(false, false, sizeof(Group));
    for (size_t first = 0, end = 0; first < canonical->count; first = end) {
        end = dataset_group_end(canonical, first);
        Group group = survey_group(&survey, &canonical->runs[first], end - first);
        if (group.bad > 0)
            g_array_append_val(with_bad_runs, group);
    }
    find_best_f1(&survey, with_bad_runs, canonical->count - counts[WHYSEQ_PASS]);
    find_prefix_contradictions(&survey, canonical);
    g_array_sort(survey.contradictions, compare_places);
    return survey;
}

void survey_clear(Survey *survey)
{
    g_clear_pointer(&survey->contradictions, g_array_unref);
}

bool survey_is_inseparable(const Survey *survey)
{
    size_t majority_errors = survey->labelled - survey->majority_right;
    size_t avoidable_errors = survey->best_right - survey->majority_right;
    return 5 * avoidable_errors < majority_errors &&
           survey->best_f1 < MAX(0.3, survey->trivial_f1 + 0.05);
}

char *survey_describe_inseparable(const Survey *survey)
{
    return g_strdup_printf(
        "these events cannot separate the verdicts: the same events occur with different "
        "verdicts, so the best possible model gets %zu of %zu runs right, and always giving the "
        "commonest verdict gets %zu. Record richer events, such as branches or values",
        survey->best_right, survey->labelled, survey->majority_right);
}

static void append_outcome(GString *text, const Run *run)
{
    run_append_place(text, run);
    g_string_append_printf(text, " is %s", whyseq_verdict_name(run->verdict));
    if (run->mark)
        g_string_append_printf(text, " at step %u", run->mark);
}

void survey_append_contradictions(const Survey *survey, size_t most, GString *text)
{
    size_t count = survey->contradictions->len;
    for (size_t index = 0; index < MIN(most, count); index++) {
        const Contradiction *pair = &g_array_index(survey->contradictions, Contradiction, index);
        g_string_append(text, "\n  ");
        append_outcome(text, &pair->first);
        g_string_append(text, " but ");
        append_outcome(text, &pair->second);
    }
    if (count > most)
        g_string_append_printf(text, "\n  and %zu more, which `whyseq stats` lists", count - most);
}
