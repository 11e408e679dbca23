#include "whyseq/predict.h"

#include <math.h>

#include "model/reason.h"

struct whyseq_monitor {
    const whyseq_model *trained;
    Event *known;    /* Each of the model's events, or NO_EVENT if it never saw it tried. */
    void *state;     /* Null for a model that cannot step. */
    GArray *history; /* The events so far, kept only for such a model. */
    size_t steps;
    bool lost; /* An event that the model never saw has happened. */
};

whyseq_monitor *whyseq_monitor_new(const whyseq_model *model)
{
    whyseq_monitor *monitor = g_new(whyseq_monitor, 1);
    *monitor = (whyseq_monitor){model, trained_event_map(model, model->alphabet),
                                g_malloc0(model_state_size(model->model)),
                                g_array_new(false, false, sizeof(Event))};
    whyseq_monitor_reset(monitor);
    return monitor;
}

void whyseq_monitor_free(whyseq_monitor *monitor)
{
    if (!monitor)
        return;
    g_free(monitor->known);
    g_free(monitor->state);
    g_array_unref(monitor->history);
    g_free(monitor);
}

void whyseq_monitor_reset(whyseq_monitor *monitor)
{
    const Model *model = monitor->trained->model;
    if (monitor->state)
        model->learner->stepper->start(model, monitor->state);
    g_array_set_size(monitor->history, 0);
    monitor->steps = 0;
    monitor->lost = false;
}

static Event find_known(const whyseq_monitor *monitor, const char *name)
{
    Event event = alphabet_find(monitor->trained->alphabet, name, strlen(name));
    return event == NO_EVENT ? NO_EVENT : monitor->known[event];
}

static Judgement judge_step(whyseq_monitor *monitor, Event event)
{
    const Model *model = monitor->trained->model;
    if (monitor->state)
        return model->learner->stepper->judge(model, monitor->state, event);
    GArray *history = g_array_append_val(monitor->history, event);
    Judgement judgement;
    model_predict(model, &(Run){(Event *)history->data, history->len}, 1, 1, &judgement);
    g_array_set_size(history, history->len - 1);
    return judgement;
}

whyseq_prediction whyseq_monitor_check(whyseq_monitor *monitor, const char *event)
{
    Event number = find_known(monitor, event);
    size_t step = monitor->steps + 1;
    if (monitor->lost || number == NO_EVENT)
        return (whyseq_prediction){WHYSEQ_UNKNOWN, NAN, step, event,
                                   monitor->lost ? "the model never saw an earlier event tried"
                                                 : "the model never saw this event tried"};
    Judgement judgement = judge_step(monitor, number);
    if (!verdict_is_bad(judgement.verdict))
        return (whyseq_prediction){judgement.verdict, judgement.score, .reason = ""};
    const char *sentence = rule_sentence(monitor->trained, &judgement);
    return (whyseq_prediction){judgement.verdict, judgement.score, step, event,
                               sentence ? sentence : ""};
}

void whyseq_monitor_advance(whyseq_monitor *monitor, const char *event)
{
    const Model *model = monitor->trained->model;
    Event number = find_known(monitor, event);
    monitor->steps++;
    monitor->lost |= number == NO_EVENT;
    if (monitor->lost)
        return;
    if (monitor->state)
        model->learner->stepper->advance(model, monitor->state, number);
    else
        g_array_append_val(monitor->history, number);
}
