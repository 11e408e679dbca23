/* Output files that are replaced whole or left as they were. */
#ifndef WHYSEQ_OUTPUT_H
#define WHYSEQ_OUTPUT_H

#include <stdio.h>

#include "whyseq/core.h"

typedef struct whyseq_output whyseq_output;

/** Starts to replace `path`; NULL or "-" is standard output. A link is followed and a file's mode
 * is kept. A pipe or device is written directly. Fails with WHYSEQ_ERROR_SYSTEM. */
WHYSEQ_API whyseq_output *whyseq_output_open(const char *path, whyseq_error **error);
/** Where to write. Write errors need no checking: the commit reports them. */
WHYSEQ_API FILE *whyseq_output_stream(whyseq_output *output);
/** Puts what was written in place. Call it at most once. Fails with WHYSEQ_ERROR_SYSTEM. */
WHYSEQ_API bool whyseq_output_commit(whyseq_output *output, whyseq_error **error);
/** Discards what was not committed. */
WHYSEQ_API void whyseq_output_free(whyseq_output *output);

#endif
