/* Generating test suites that cover an application's events and are predicted to run. */
#ifndef WHYSEQ_SUITE_H
#define WHYSEQ_SUITE_H

#include "whyseq/graph.h"
#include "whyseq/model.h"

typedef struct whyseq_suite whyseq_suite;

/** What a suite is made from. Each may be NULL, and must outlive the suite. */
typedef struct {
    const whyseq_model *model; /**< Every test is predicted to run. */
    const whyseq_graph *graph; /**< Every test follows it from its start. */
    const whyseq_runs *extend; /**< What their executed steps covered needs no new test. */
    const whyseq_runs *repair; /**< Tests to edit until they run. They also set the targets. */
} whyseq_suite_sources;

/** The settings of whyseq_generate: `cover`, `length`, `events` and `risk`. */
WHYSEQ_API const whyseq_option *whyseq_generate_options(void);

/** Generates a suite. It always ends; when stopped early it keeps the tests made so far.
 *
 * Fails with WHYSEQ_ERROR_USAGE if nothing names the events or the settings conflict, and with
 * WHYSEQ_ERROR_LIMIT past 150 million targets. Time: about the suite's steps times the events, plus
 * a bounded search for each target that is hard to reach. Memory: 4 bytes a target. */
WHYSEQ_API whyseq_suite *whyseq_generate(const whyseq_suite_sources *sources,
                                         const whyseq_settings *settings,
                                         const whyseq_control *control, whyseq_error **error);
WHYSEQ_API void whyseq_suite_free(whyseq_suite *suite);

/** The tests, with no verdicts. They live as long as the suite. */
WHYSEQ_API const whyseq_runs *whyseq_suite_tests(const whyseq_suite *suite);

/** `targets` is the sum of the next three. */
typedef struct {
    size_t targets;
    size_t covered;        /**< By the suite's tests. */
    size_t covered_before; /**< By the runs that it extends. */
    size_t gaps;
    size_t repaired; /**< Tests that were edited. */
    size_t edits;
    size_t dropped; /**< Tests of which nothing could be kept. */
} whyseq_coverage;

WHYSEQ_API whyseq_coverage whyseq_suite_coverage(const whyseq_suite *suite);

/** A target that no test covers. Its text lives as long as the suite. */
typedef struct {
    const char *target;
    const char *reason; /**< The rule, or whatever else is in the way. */
    bool proved;        /**< The search was exhaustive: the model and graph allow no such test. */
} whyseq_gap;

/** `index` is below the coverage's `gaps`. */
WHYSEQ_API whyseq_gap whyseq_suite_gap(const whyseq_suite *suite, size_t index);

/** As whyseq_runs_write, and also as "altwalker": a line for each test with its list of steps,
 * which have the ids, model names and vertices of a GraphWalker graph. */
WHYSEQ_API bool whyseq_suite_write(const whyseq_suite *suite, const char *format, FILE *stream,
                                   whyseq_error **error);
/** Writes the coverage and the gaps: all of them as JSON, or as text the first few of each reason.
 * Write errors are left on the stream. */
WHYSEQ_API void whyseq_suite_write_report(const whyseq_suite *suite, bool as_json, FILE *stream);

#endif
