#include "model/reason.h"

enum {
    MOST_SUSPECTS = 8
};

/* The search for the events that a bad verdict depends on. */
typedef struct {
    size_t index;
    Run run;                       /* Up to the step that goes wrong, if there is one. */
    uint32_t kept;                 /* That step is never removed: 1 if there is one, else 0. */
    Event suspects[MOST_SUSPECTS]; /* Distinct earlier events, the most recent first. */
    unsigned suspect_count;
} Inquiry;

const char *rule_sentence(const whyseq_model *trained, const Judgement *judgement)
{
    const GArray *rules = trained->explanation->rules;
    if (judgement->rule < 0 || (unsigned)judgement->rule >= rules->len)
        return NULL;
    return g_array_index(rules, RuleSummary, judgement->rule).sentence;
}

const char *findings_reason(const Findings *findings, const whyseq_model *trained, size_t index)
{
    const char *reason = findings->own_reasons[index];
    if (!reason && verdict_is_bad(findings->judgements[index].verdict))
        reason = rule_sentence(trained, &findings->judgements[index]);
    return reason ? reason : "";
}

static bool is_among(Event event, const Event *events, unsigned count)
{
    bool found = false;
    for (unsigned index = 0; index < count; index++)
        found |= events[index] == event;
    return found;
}

static Inquiry open_inquiry(size_t index, const Run *run, uint32_t step)
{
    Inquiry inquiry = {index, {run->events, step ? step : run->length}, step > 0};
    for (uint32_t place = inquiry.run.length - inquiry.kept;
         place > 0 && inquiry.suspect_count < MOST_SUSPECTS; place--)
        if (!is_among(run->events[place - 1], inquiry.suspects, inquiry.suspect_count))
            inquiry.suspects[inquiry.suspect_count++] = run->events[place - 1];
    return inquiry;
}

/* Each round removes one suspect, and the last round all of them. */
static unsigned removed_in_round(const Inquiry *inquiry, unsigned round, const Event **removed)
{
    bool singly = round < inquiry->suspect_count;
    *removed = inquiry->suspects + (singly ? round : 0);
    return singly ? 1 : inquiry->suspect_count;
}

static Run run_without(const Inquiry *inquiry, unsigned round, Event *events)
{
    const Event *removed;
    unsigned count = removed_in_round(inquiry, round, &removed);
    uint32_t length = 0, earlier = inquiry->run.length - inquiry->kept;
    for (uint32_t place = 0; place < inquiry->run.length; place++) {
        events[length] = inquiry->run.events[place];
        length += place >= earlier || !is_among(events[length], removed, count);
    }
    return (Run){events, length};
}

static char *describe(const Inquiry *inquiry, unsigned round, bool changed, whyseq_verdict verdict,
                      const Alphabet *alphabet)
{
    GString *text = g_string_sized_new(127);
    bool blocked_step = inquiry->kept && verdict == WHYSEQ_BLOCKED;
    if (blocked_step)
        g_string_append(text,
                        alphabet_word(alphabet, inquiry->run.events[inquiry->run.length - 1]));
    else
        g_string_append(text, inquiry->kept ? "the run up to this step" : "the run");
    const Event *removed;
    unsigned count = removed_in_round(inquiry, round, &removed);
    if (changed)
        g_string_append(text,
                        blocked_step ? " would be available without " : " would pass without ");
    else if (count == 0)
        g_string_append(text, blocked_step ? " is not available at the start" : " does not pass");
    else
        g_string_append(text, blocked_step ? " lacks something: it is blocked even without "
                                           : " lacks something: it does not pass even without ");
    if (count && inquiry->kept)
        g_string_append(text, "the earlier ");
    for (unsigned index = 0; index < count; index++) {
        if (index > 0)
            g_string_append(text, index + 1 < count ? ", " : " and ");
        g_string_append(text, alphabet_word(alphabet, removed[index]));
    }
    return g_string_free(text, false);
}

static void pursue(const whyseq_model *trained, Inquiry *open, size_t count, int threads,
                   Findings *findings)
{
    size_t total_length = 1;
    for (size_t index = 0; index < count; index++)
        total_length += open[index].run.length;
    g_autofree Event *events = g_new(Event, total_length);
    g_autofree Run *variants = g_new(Run, count);
    g_autofree Judgement *judged = g_new(Judgement, count);
    for (unsigned round = 0; count > 0; round++) {
        for (size_t index = 0, used = 0; index < count; used += variants[index++].length)
            variants[index] = run_without(&open[index], round, events + used);
        model_predict(trained->model, variants, count, threads, judged);
        size_t still_open = 0;
        for (size_t index = 0; index < count; index++) {
            const Inquiry *inquiry = &open[index];
            bool changed = inquiry->suspect_count && judged[index].verdict == WHYSEQ_PASS;
            if (changed || inquiry->suspect_count <= 1 || round == inquiry->suspect_count)
                findings->own_reasons[inquiry->index] =
                    describe(inquiry, round, changed, findings->judgements[inquiry->index].verdict,
                             trained->alphabet);
            else
                open[still_open++] = *inquiry;
        }
        count = still_open;
    }
}

Findings findings_new(const whyseq_model *trained, const Dataset *runs, bool with_reasons,
                      int threads)
{
    Findings findings = {g_new(Judgement, runs->count), g_new0(char *, runs->count), runs->count};
    Translation translation = trained_translate(trained, runs);
    trained_judge_translated(trained, runs, &translation, threads, findings.judgements);
    g_autoptr(GArray) inquiries = g_array_new(false, false, sizeof(Inquiry));
    for (size_t index = 0; index < runs->count; index++) {
        const Judgement *judgement = &findings.judgements[index];
        if (judgement->verdict == WHYSEQ_UNKNOWN && judgement->step) {
            Event unseen = runs->runs[index].events[judgement->step - 1];
            findings.own_reasons[index] = g_strconcat(
                "the model never saw ", alphabet_word(runs->alphabet, unseen), " tried", NULL);
        } else if (with_reasons && judgement->rule == NO_RULE &&
                   verdict_is_bad(judgement->verdict)) {
            Inquiry inquiry = open_inquiry(index, &translation.runs[index], judgement->step);
            g_array_append_val(inquiries, inquiry);
        }
    }
    pursue(trained, (Inquiry *)inquiries->data, inquiries->len, threads, &findings);
    g_free(translation.memory);
    return findings;
}

void findings_clear(Findings *findings)
{
    for (size_t index = 0; index < findings->count; index++)
        if (findings->own_reasons[index])
            g_free(findings->own_reasons[index]);
    g_free(findings->own_reasons);
    g_free(findings->judgements);
}
