#include "whyseq/predict.h"

#include "model/reason.h"

struct whyseq_predictions {
    const whyseq_model *model;
    const Dataset *runs;
    Findings findings;
};

whyseq_predictions *whyseq_predict(const whyseq_model *model, const whyseq_runs *runs,
                                   const whyseq_control *control)
{
    g_auto(Job) job = job_begin(control);
    whyseq_predictions *predictions = g_new(whyseq_predictions, 1);
    *predictions = (whyseq_predictions){model, runs, findings_new(model, runs, true, job.threads)};
    return predictions;
}

whyseq_prediction whyseq_predictions_at(const whyseq_predictions *predictions, size_t index)
{
    const Judgement *judgement = &predictions->findings.judgements[index];
    uint32_t step = judgement->step;
    return (whyseq_prediction){judgement->verdict, judgement->score, step,
                               step ? whyseq_runs_event(predictions->runs, index, step) : nullptr,
                               findings_reason(&predictions->findings, predictions->model, index)};
}

void whyseq_predictions_free(whyseq_predictions *predictions)
{
    if (predictions)
        findings_clear(&predictions->findings);
    g_free(predictions);
}
