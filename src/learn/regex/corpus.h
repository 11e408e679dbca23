/* Runs as streams of bits, so that an expression is matched against hundreds of steps at a time.
 *
 * A run of n steps takes n + 1 places, and place p stands for its first p steps. The method is
 * that of Cameron and others' "Bitwise data parallelism in regular expression matching". */
#pragma once

#include "learn/regex/expression.h"
#include "runs/dataset.h"

constexpr int LANES = 8;

/* A lane holds whole runs, so lanes share no carries. */
typedef struct {
    uint64_t lanes[LANES];
} Bits;

/* A run with the verdict to be learned. */
typedef struct {
    const Run *run;
    uint32_t lane, end; /* Its last place. */
} BadRun;

/* A stream is `block_count` Bits. */
typedef struct {
    size_t event_count, block_count;
    Bits *streams;       /* Where each event is the next step; then the streams below. */
    const Bits *nothing; /* All zeros. */
    const Bits *steps;   /* Where there is a next step. */
    const Bits *starts;
    const Bits *bad;  /* The ends of the bad runs. */
    const Bits *good; /* The ends of the runs, and prefixes, that must not match. */
    GArray *bad_runs;
    size_t left_out; /* Runs for which there was no room. */
} Corpus;

/* To learn `verdict`, from as many runs as fit a bounded size. With `prefixes`, runs end at their
 * marks and what comes before a mark is a good run. */
Corpus *corpus_new(const Dataset *runs, whyseq_verdict verdict, bool prefixes,
                   whyseq_error **error);
void corpus_free(Corpus *corpus);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Corpus, corpus_free)

/* Sets the stream `matched` at each place where the steps so far match. */
void corpus_match(const Corpus *corpus, const Expression *expression, Bits *matched);

typedef struct {
    uint32_t bad, good;
} MatchCounts;

/* The runs that the stream `matched` holds and `covered` does not. */
MatchCounts corpus_count(const Corpus *corpus, const Bits *matched, const Bits *covered);

static inline bool stream_holds(const Bits *stream, uint32_t lane, uint32_t place)
{
    return stream[place / 64].lanes[lane] >> (place % 64) & 1;
}
