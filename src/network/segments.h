/* Runs as a network learns from them: the executed steps, cut into pieces of bounded length. */
#pragma once

#include "runs/dataset.h"

enum {
    LONGEST_SEGMENT = 128
};

/* How the logits of a run's steps become its verdict. The training runs decide it. */
typedef struct {
    whyseq_verdict step_verdict; /* What it means when a step goes wrong. */
    bool judges_end;             /* Whether a run may also fail by ending where it does. */
    /* Whether the chances of all steps add up to the verdict, because few runs showed their step.
     * Otherwise one step must be more likely wrong than not. */
    bool pooled;
} Meaning;

Meaning meaning_of(const Dataset *runs);

typedef struct {
    const Event *events;
    uint32_t length; /* In steps, the end of the run included if `ends`. */
    /* The leading steps that went well. Of the others, here and in the run's other segments, at
     * least one did not. */
    uint32_t clear;
    uint32_t run;
    bool ends;
    bool resumes;   /* It starts in the state that the segment before it reached. */
    bool continues; /* Its last step is the first of the next segment, and is scored there. */
} Segment;

typedef struct {
    Segment *items;
    size_t count, run_count;
    uint64_t steps, bad_runs;
} Segments;

Segments segments_of(const Dataset *runs, Meaning meaning);
void segments_clear(Segments *segments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Segments, segments_clear)
