/* Comparing judgements with recorded verdicts. See also whyseq_quality_scores. */
#pragma once

#include "model/learner.h"
#include "whyseq/model.h"

void quality_add(whyseq_quality *quality, const Run *run, const Judgement *judgement);
void quality_merge(whyseq_quality *quality, const whyseq_quality *more);
/* Over the runs that were held out: those whose judgement is not WHYSEQ_UNKNOWN. */
whyseq_quality quality_of_held_out(const Dataset *runs, const Judgement *judgements);
