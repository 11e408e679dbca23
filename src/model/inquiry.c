#include "model/inquiry.h"

#include "runs/eight_events.h"

static_assert(sizeof(EightEvents) == SUSPECTED_EVENTS * sizeof(Event));

/* `suspected_by` has the last inquiry that met each event. */
static void open_inquiry(Inquiry *inquiry, const Run *run, uint32_t step,
                         const Inquiry **suspected_by)
{
    const Event *events = run->events;
    uint32_t earlier = step ? step - 1 : run->length;
    *inquiry = (Inquiry){events, earlier, step > 0, .culprit = NO_CULPRIT};
    for (size_t index = 0; index < SUSPECTED_EVENTS; index++)
        inquiry->suspects[index] = NO_EVENT;
    size_t count = 0;
    for (size_t place = earlier; place > 0 && count < SUSPECTED_EVENTS; place--) {
        Event event = events[place - 1];
        size_t is_new = suspected_by[event] != inquiry;
        suspected_by[event] = inquiry;
        inquiry->suspects[count] = event | (Event)(is_new - 1); /* Else NO_EVENT, with no branch. */
        count += is_new;
    }
    inquiry->suspect_count = (uint8_t)count;
}

Inquiry *inquiries_open(const Model *model, const Run *runs, const Judgement *judgements,
                        const size_t *indexes, size_t count)
{
    g_autofree const Inquiry **suspected_by =
        g_new0(const Inquiry *, alphabet_size(model->alphabet));
    Inquiry *inquiries = g_new(Inquiry, count);
    for (size_t place = 0; place < count; place++)
        open_inquiry(&inquiries[place], &runs[indexes[place]], judgements[indexes[place]].step,
                     suspected_by);
    return inquiries;
}

/* Each round removes one suspect, and the last round all of them. */
static Run run_in_round(const Inquiry *inquiry, unsigned round, Event *events)
{
    EightEvents removed = load_eight_events(inquiry->suspects);
    if (round < inquiry->suspect_count)
        removed = (EightEvents){} + inquiry->suspects[round];
    uint32_t length = 0;
    for (uint32_t place = 0; place < inquiry->earlier; place++) {
        events[length] = inquiry->events[place];
        length += !is_among(events[length], removed);
    }
    if (inquiry->has_step)
        events[length++] = inquiry->events[inquiry->earlier];
    return (Run){events, length};
}

static void answer_by_predicting(const Model *model, Inquiry *inquiries, size_t count, int threads)
{
    g_autofree Inquiry **open = g_new(Inquiry *, count);
    size_t open_count = 0, total_length = 0;
    for (Inquiry *inquiry = inquiries; inquiry < inquiries + count; inquiry++) {
        open[open_count] = inquiry;
        open_count += inquiry->suspect_count > 0;
        total_length += inquiry->earlier + 1;
    }
    g_autofree Event *events = g_new(Event, total_length);
    g_autofree Run *variants = g_new(Run, count);
    g_autofree Judgement *judged = g_new(Judgement, count);
    for (unsigned round = 0; open_count > 0; round++) {
        for (size_t index = 0, used = 0; index < open_count; used += variants[index++].length)
            variants[index] = run_in_round(open[index], round, events + used);
        model_predict(model, variants, open_count, threads, judged);
        size_t still_open = 0;
        for (size_t index = 0; index < open_count; index++) {
            Inquiry *inquiry = open[index];
            if (judged[index].verdict == WHYSEQ_PASS)
                inquiry->culprit = (uint8_t)round;
            else if (inquiry->suspect_count > 1 && round < inquiry->suspect_count)
                open[still_open++] = inquiry;
        }
        open_count = still_open;
    }
}

void inquiries_answer(const Model *model, Inquiry *inquiries, size_t count, int threads)
{
    if (count && !model->learner->find_culprit)
        answer_by_predicting(model, inquiries, count, threads);
    else
        for (size_t index = 0; index < count; index++)
            model->learner->find_culprit(model, &inquiries[index]);
}
