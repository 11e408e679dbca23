#include "model/inquiry.h"

#include "base/vector.h"

typedef Event Suspects __attribute__((vector_size(SUSPECTED_EVENTS * sizeof(Event))));

ALWAYS_INLINE bool is_among(Event event, Suspects suspects)
{
    typedef uint64_t Halves __attribute__((vector_size(sizeof suspects)));
    Halves matches = (Halves)(suspects == event);
    return matches[0] | matches[1];
}

void inquiry_open(Inquiry *inquiry, const Run *run, uint32_t step)
{
    const Suspects places = {0, 1, 2, 3, 4, 5, 6, 7}, nobody = (Suspects){0} + NO_EVENT;
    uint32_t earlier = step ? step - 1 : run->length;
    Suspects suspects = nobody;
    Event count = 0;
    for (uint32_t place = earlier; place > 0 && count < SUSPECTED_EVENTS; place--) {
        Event event = run->events[place - 1];
        Event added = is_among(event, suspects) ? NO_EVENT : event;
        suspects &= (Suspects)(places != count) | added;
        count += added != NO_EVENT;
    }
    *inquiry = (Inquiry){run->events, earlier, step > 0, (uint8_t)count, NO_CULPRIT};
    memcpy(inquiry->suspects, &suspects, sizeof suspects);
}

/* Each round removes one suspect, and the last round all of them. */
static Run run_in_round(const Inquiry *inquiry, unsigned round, Event *events)
{
    Suspects removed;
    memcpy(&removed, inquiry->suspects, sizeof removed);
    if (round < inquiry->suspect_count)
        removed = (Suspects){0} + inquiry->suspects[round];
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
