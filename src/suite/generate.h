/* Generating, extending and repairing suites. */
#pragma once

#include "suite/suite.h"

extern const whyseq_option generate_options[];

/* As whyseq_generate. */
Suite *generate_suite(const whyseq_suite_sources *sources, const whyseq_settings *settings,
                      const Job *job, whyseq_error **error);
