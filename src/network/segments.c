#include "network/segments.h"

Meaning meaning_of(const Dataset *runs)
{
    size_t counts[WHYSEQ_VERDICT_COUNT], marked = 0;
    dataset_count_verdicts(runs, counts);
    whyseq_verdict verdict = counts[WHYSEQ_BLOCKED] ? WHYSEQ_BLOCKED : WHYSEQ_FAIL;
    for (size_t index = 0; index < runs->count; index++)
        marked += runs->runs[index].verdict == verdict && runs->runs[index].mark;
    return (Meaning){.step_verdict = verdict,
                     .judges_end = counts[WHYSEQ_FAIL] > 0,
                     .pooled = 2 * marked < counts[verdict]};
}

/* The run as one segment, however long. */
static Segment whole_segment(const Run *run, Meaning meaning)
{
    if (run->verdict == meaning.step_verdict && run->mark)
        return (Segment){.events = run->events, .length = run->mark, .clear = run->mark - 1};
    bool ends = meaning.judges_end && run->verdict != WHYSEQ_BLOCKED;
    Segment whole = {run->events, run->length + ends, .ends = ends};
    if (run->verdict != meaning.step_verdict)
        whole.clear = whole.length - (run->verdict == WHYSEQ_FAIL);
    return whole;
}

Segments segments_of(const Dataset *runs, Meaning meaning)
{
    GArray *items = g_array_new(false, false, sizeof(Segment));
    Segments segments = {.run_count = runs->count};
    for (size_t index = 0; index < runs->count; index++) {
        Segment whole = whole_segment(&runs->runs[index], meaning);
        segments.steps += whole.length;
        segments.bad_runs += whole.clear < whole.length;
        for (uint32_t first = 0; first < whole.length; first += LONGEST_SEGMENT - 1) {
            bool continues = whole.length - first >= LONGEST_SEGMENT;
            Segment piece = {.events = whole.events + first,
                             .length = MIN(whole.length - first, LONGEST_SEGMENT),
                             .clear = MAX(whole.clear, first) - first,
                             .run = (uint32_t)index,
                             .ends = whole.ends && whole.length - first <= LONGEST_SEGMENT,
                             .resumes = first > 0,
                             .continues = continues};
            g_array_append_val(items, piece);
        }
    }
    segments.count = items->len;
    segments.items = (Segment *)g_array_free(items, false);
    return segments;
}

void segments_clear(Segments *segments)
{
    g_free(segments->items);
}
