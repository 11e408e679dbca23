#include "model/reason.h"

#include "model/inquiry.h"
#include "runs/alphabet_table.h"

enum {
    USUAL_WORD = 32,
    SORTED_STEPS = 32, /* Later ones are sorted as the last of these. */
    LONGEST_PHRASE = 64
};

const char *rule_sentence(const whyseq_model *trained, const Judgement *judgement)
{
    const GArray *rules = trained->explanation->rules;
    if (judgement->rule < 0 || (unsigned)judgement->rule >= rules->len)
        return nullptr;
    return g_array_index(rules, RuleSummary, judgement->rule).sentence;
}

const char *findings_reason(const Findings *findings, const whyseq_model *trained, size_t index)
{
    const Judgement *judgement = &findings->judgements[index];
    if (findings->own_reasons[index].length)
        return findings->text->str + findings->own_reasons[index].start;
    const char *sentence =
        verdict_is_bad(judgement->verdict) ? rule_sentence(trained, judgement) : nullptr;
    return sentence ? sentence : "";
}

/* Takes the text from the cursor up to `end` as the reason of run `index`. */
ALWAYS_INLINE void keep_reason(Findings *findings, size_t index, Cursor *cursor, char *end)
{
    findings->own_reasons[index] =
        (Span){(size_t)(cursor->at - cursor->text->str), (size_t)(end - cursor->at)};
    *end = '\0';
    cursor->at = end + 1;
}

static void name_unseen_event(Findings *findings, const Dataset *runs, size_t index)
{
    Event unseen = runs->runs[index].events[findings->judgements[index].step - 1];
    Piece word = alphabet_piece(runs->alphabet, unseen);
    Cursor cursor = cursor_with_room(findings->text, word.length);
    char *at = put_piece(put_literal(cursor.at, "the model never saw "), word, USUAL_WORD);
    keep_reason(findings, index, &cursor, put_literal(at, " tried"));
    cursor_commit(&cursor);
}

/* "a", "a and b", "a, b and c". */
ALWAYS_INLINE char *put_list(char *at, const Event *events, unsigned count,
                             const Alphabet *alphabet)
{
    static const Phrase joints[] = {PHRASE(""), PHRASE(" and "), PHRASE(", ")};
    for (unsigned index = 0; index < count; index++) {
        at = put_piece(at, alphabet_piece(alphabet, events[index]), USUAL_WORD);
        at = put_phrase(at, &joints[MIN(count - 1 - index, 2)]);
    }
    return at;
}

ALWAYS_INLINE char *put_answer(char *at, const Inquiry *inquiry, whyseq_verdict verdict,
                               const Alphabet *alphabet)
{
    enum {
        OF_RUN,
        OF_FAILING_STEP,
        OF_BLOCKED_STEP
    };
    static const struct {
        char text[LONGEST_PHRASE];
        size_t length;
    } phrases[][3] = {
        /* With no suspects, with no culprit, and with one. */
        [OF_RUN] = {PHRASE("the run does not pass"),
                    PHRASE("the run lacks something: it does not pass even without "),
                    PHRASE("the run would pass without ")},
        [OF_FAILING_STEP] = {PHRASE(" does not pass"),
                             PHRASE(" lacks something: it does not pass even without the earlier "),
                             PHRASE(" would pass without the earlier ")},
        [OF_BLOCKED_STEP] = {PHRASE(" is not available at the start"),
                             PHRASE(" lacks something: it is blocked even without the earlier "),
                             PHRASE(" would be available without the earlier ")},
    };
    int subject = !inquiry->has_step          ? OF_RUN
                  : verdict == WHYSEQ_BLOCKED ? OF_BLOCKED_STEP
                                              : OF_FAILING_STEP;
    if (subject == OF_BLOCKED_STEP)
        at = put_piece(at, alphabet_piece(alphabet, inquiry->events[inquiry->earlier]), USUAL_WORD);
    else if (subject == OF_FAILING_STEP)
        at = put_literal(at, "the run up to this step");
    int finding = (inquiry->suspect_count > 0) + (inquiry->culprit != NO_CULPRIT);
    memcpy(at, phrases[subject][finding].text, LONGEST_PHRASE);
    at += phrases[subject][finding].length;
    bool one = inquiry->culprit < inquiry->suspect_count;
    return put_list(at, inquiry->suspects + (one ? inquiry->culprit : 0),
                    one ? 1 : inquiry->suspect_count, alphabet);
}

static size_t longest_word(const Alphabet *alphabet)
{
    size_t longest = 0;
    for (size_t event = 0; event < alphabet->size; event++)
        longest = MAX(longest, alphabet_piece(alphabet, (Event)event).length);
    return longest;
}

/* Gives a reason to the `count` runs at these `indexes`. */
VECTORISED static void inquire(Findings *findings, const whyseq_model *trained, const Run *runs,
                               const size_t *indexes, size_t count, int threads)
{
    g_autofree Inquiry *inquiries =
        inquiries_open(trained->model, runs, findings->judgements, indexes, count);
    inquiries_answer(trained->model, inquiries, count, threads);
    size_t room = (SUSPECTED_EVENTS + 1) * longest_word(trained->alphabet);
    Cursor cursor = cursor_on(findings->text);
    for (size_t place = 0; place < count; place++) {
        char *end = put_answer(cursor_reserve(&cursor, room), &inquiries[place],
                               findings->judgements[indexes[place]].verdict, trained->alphabet);
        keep_reason(findings, indexes[place], &cursor, end);
    }
    cursor_commit(&cursor);
}

static size_t sorted_step(const Judgement *judgement)
{
    return MIN(judgement->step, SORTED_STEPS - 1);
}

/* In this order an inquiry's loops mostly take as many turns as the last one's, which the processor
 * then foresees. Release the result with g_free. */
static size_t *sorted_by_step(const Judgement *judgements, const size_t *indexes, size_t count)
{
    size_t places[SORTED_STEPS + 1] = {}, *sorted = g_new(size_t, count);
    for (const size_t *index = indexes; index < indexes + count; index++)
        places[sorted_step(&judgements[*index]) + 1]++;
    for (size_t step = 1; step < SORTED_STEPS; step++)
        places[step] += places[step - 1];
    for (const size_t *index = indexes; index < indexes + count; index++)
        sorted[places[sorted_step(&judgements[*index])]++] = *index;
    return sorted;
}

/* Lists the runs that do not pass, though no rule says so. */
static size_t list_ruleless(const Judgement *judgements, size_t run_count, size_t *indexes)
{
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t index = 0; index < run_count; index++) {
        indexes[count] = index;
        count += (judgements[index].rule == NO_RULE) & (judgements[index].verdict != WHYSEQ_PASS);
    }
    return count;
}

Findings findings_new(const whyseq_model *trained, const Dataset *runs, bool with_reasons,
                      int threads)
{
    Findings findings = {g_new(Judgement, runs->count), g_new0(Span, runs->count),
                         g_string_sized_new(PIECE_PADDING)};
    Translation translation = trained_translate(trained, runs);
    trained_judge_translated(trained, runs, &translation, threads, findings.judgements);
    g_autofree size_t *indexes = g_new(size_t, runs->count);
    size_t ruleless = list_ruleless(findings.judgements, runs->count, indexes), bad = 0;
    for (size_t place = 0; place < ruleless; place++) {
        const Judgement *judgement = &findings.judgements[indexes[place]];
        if (verdict_is_bad(judgement->verdict))
            indexes[bad++] = indexes[place];
        else if (judgement->step)
            name_unseen_event(&findings, runs, indexes[place]);
    }
    if (with_reasons && bad) {
        g_autofree size_t *sorted = sorted_by_step(findings.judgements, indexes, bad);
        inquire(&findings, trained, translation.runs, sorted, bad, threads);
    }
    g_free(translation.memory);
    return findings;
}

void findings_clear(Findings *findings)
{
    if (findings->text)
        g_string_free(findings->text, true);
    g_free(findings->own_reasons);
    g_free(findings->judgements);
}
