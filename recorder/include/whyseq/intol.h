/* The recorder under the names of InTOL, for programs that were instrumented for that library. */
#ifndef WHYSEQ_INTOL_H
#define WHYSEQ_INTOL_H

#include "record.h"

/** `event_type` is 'i' for an input and 'o' for an output. */
#define InTOL_set_event(event_type, event)                                                         \
    WHYSEQ_RECORD_CALL(whyseq_record_event((event_type), (event)))

#define InTOL_assert(condition) WHYSEQ_ASSERT(condition)

#endif
