/* What `auto` does about blocked steps: rules, joined by networks where validation says they help.
 */
#pragma once

#include "network/committee.h"

/* Learns from runs that pass or are blocked, and fills `held_out`. Returns the rules. If networks
 * help, `committee` receives `network_count` of them, with the rules as their guide. */
Model *blocking_train(const Training *training, size_t network_count, Committee *committee,
                      whyseq_error **error);

/* The training runs that get the wrong verdict, or are blocked at the wrong step. */
size_t count_misjudged(const Model *model, const Training *training);
