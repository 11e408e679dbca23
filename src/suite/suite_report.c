/* A suite's coverage and gaps, as text and as JSON. */
#include "base/table.h"
#include "suite/suite.h"

enum {
    REASONS_SHOWN = 40,
    TARGETS_SHOWN = 12, /* For each reason. */
};

static size_t count_steps(const Suite *suite)
{
    size_t steps = 0;
    for (size_t index = 0; index < suite->tests->count; index++)
        steps += suite->tests->runs[index].length;
    return steps;
}

static void write_summary(const Suite *suite, FILE *stream)
{
    const whyseq_coverage *coverage = &suite->coverage;
    size_t tests = suite->tests->count, steps = count_steps(suite);
    if (suite->is_repair)
        fprintf(stream, "repaired %zu test%s with %zu edit%s, and dropped %zu\n",
                coverage->repaired, plural(coverage->repaired), coverage->edits,
                plural(coverage->edits), coverage->dropped);
    fprintf(stream, "%zu test%s, %zu step%s", tests, plural(tests), steps, plural(steps));
    if (coverage->targets)
        fprintf(stream, "; %s: %zu of %zu %stargets covered", suite->criterion,
                coverage->covered + coverage->covered_before, coverage->targets,
                suite->is_repair ? "planned " : "");
    if (coverage->covered_before)
        fprintf(stream, ", %zu of them by the earlier runs", coverage->covered_before);
    fputc('\n', stream);
}

/* For each reason, in order of appearance, a GPtrArray of its gaps. */
static GPtrArray *group_by_reason(const Suite *suite)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_reason = g_hash_table_new(nullptr, nullptr);
    for (size_t index = 0; index < suite->gaps->len; index++) {
        whyseq_gap *gap = &g_array_index(suite->gaps, whyseq_gap, index);
        GPtrArray *group = g_hash_table_lookup(by_reason, gap->reason);
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_reason, (char *)gap->reason, group);
        }
        g_ptr_array_add(group, gap);
    }
    return groups;
}

void suite_write_text_report(const Suite *suite, FILE *stream)
{
    write_summary(suite, stream);
    g_autoptr(GPtrArray) groups = group_by_reason(suite);
    size_t shown = 0;
    for (size_t index = 0; index < MIN(groups->len, REASONS_SHOWN); index++) {
        const GPtrArray *group = groups->pdata[index];
        whyseq_gap *const *gaps = (whyseq_gap *const *)group->pdata;
        fprintf(stream, "%u unreachable: %s\n", group->len, gaps[0]->reason);
        for (size_t place = 0; place < MIN(group->len, TARGETS_SHOWN); place++, shown++)
            fprintf(stream, "    %s\n", gaps[place]->target);
    }
    if (shown < suite->gaps->len)
        fprintf(stream, "%zu more are not shown; --report FILE lists them all\n",
                suite->gaps->len - shown);
}

void suite_write_json_report(const Suite *suite, FILE *stream)
{
    json_t *gaps = json_array();
    for (size_t index = 0; index < suite->gaps->len; index++) {
        const whyseq_gap *gap = &g_array_index(suite->gaps, whyseq_gap, index);
        json_array_append_new(gaps, json_pack("{s:s? s:s? s:b}", "target", gap->target, "reason",
                                              gap->reason, "proved", gap->proved));
    }
    const whyseq_coverage *coverage = &suite->coverage;
    g_autoptr(json_t) report = json_pack(
        "{s:s s:i s:I s:I s:I s:I s:I s:I s:I s:I s:o}", "cover", suite->criterion, "length",
        (int)suite->length, "tests", (json_int_t)suite->tests->count, "steps",
        (json_int_t)count_steps(suite), "targets", (json_int_t)coverage->targets, "covered",
        (json_int_t)coverage->covered, "covered_before", (json_int_t)coverage->covered_before,
        "repaired", (json_int_t)coverage->repaired, "edits", (json_int_t)coverage->edits, "dropped",
        (json_int_t)coverage->dropped, "unreachable", gaps);
    json_write_report(report, stream);
}
