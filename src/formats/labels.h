/* Verdicts as tables spell them. */
#pragma once

#include "formats/read_options.h"
#include "formats/text.h"

/* Reads a label: a verdict's word, one named by an option such as --fail-value, or nothing. */
bool label_parse(Word label, const ReadOptions *options, whyseq_verdict *verdict,
                 whyseq_error **error);
