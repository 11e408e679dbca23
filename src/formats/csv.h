/* CSV and TSV. */
#pragma once

#include "formats/format.h"

/* The table that --verdicts names, as a map from id to verdict. */
GHashTable *csv_read_verdicts(const ReadOptions *options, const Job *job, whyseq_error **error);
