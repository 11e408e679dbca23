/* Verdicts as tables and options give them. */
#pragma once

#include "formats/format.h"

/* Reads a label: a verdict's word, one named by an option such as --fail-value, or nothing. */
bool label_parse(const char *label, const ReadOptions *options, whyseq_verdict *verdict,
                 whyseq_error **error);

/* The verdict that --verdict gives to the file, or WHYSEQ_UNKNOWN. */
bool label_of_file(const ReadOptions *options, const char *path, whyseq_verdict *verdict,
                   whyseq_error **error);

/* Gives the run its verdict from --verdicts or --verdict. Fails if it has another of its own. */
bool label_from_options(const Reading *reading, Run *run, whyseq_error **error);
