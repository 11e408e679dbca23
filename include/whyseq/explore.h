/* Testing a live system: exploring it to learn its constraints, and shrinking its bad runs. */
#ifndef WHYSEQ_EXPLORE_H
#define WHYSEQ_EXPLORE_H

#include "whyseq/graph.h"
#include "whyseq/oracle.h"

/** How a run ended. */
typedef struct {
    whyseq_verdict verdict;
    size_t step; /**< The step that was blocked or at which the failure showed, from 1; or 0. */
} whyseq_answer;

/** Executes runs, each from the system's initial state. Give `command` or `run`. */
typedef struct {
    /** A shell command that reads `{"events":[...]}` lines and answers each with a line such as
     * `{"verdict":"blocked","step":2}`. It is restarted if it hangs, dies or prints nonsense. */
    const char *command;
    /** Fills `answer`, which starts as zeros; returning false ends the work with an error. With the
     * setting `jobs` above 1 it is called from that many threads, each with its own `job` from 0.
     */
    bool (*run)(void *user_data, int job, const char *const *events, size_t length,
                whyseq_answer *answer);
    void *user_data;
} whyseq_runner;

/** What to explore, and how. All but `runner` may be NULL. */
typedef struct {
    whyseq_runner runner;
    const whyseq_graph *graph;  /**< Names the events, and runs follow it. */
    const whyseq_runs *earlier; /**< Learned from, but not counted against the budget. */
    /** A run file, or "-" for standard output, to which each result is appended as it arrives.
     * Runs that the file already holds count against the budget. */
    const char *path;
    /** "lstar" makes the system L*'s teacher. Any other has a say in choosing the runs. */
    const char *learner;
    const whyseq_settings *learning; /**< As for whyseq_learn. */
} whyseq_exploration;

typedef struct {
    size_t resumed; /**< Runs that the file already held. */
    size_t executed;
    size_t verdicts[WHYSEQ_VERDICT_COUNT]; /**< Of the executed runs; unknown if unanswered. */
    size_t mishaps;                        /**< Times that a runner had to be restarted. */
    size_t contradictions;                 /**< Answers at odds with an earlier one. */
    whyseq_oracle_report lesson;           /**< With "lstar"; otherwise zeros. */
} whyseq_explore_report;

/** The settings of whyseq_explore: `budget`, `length`, `events`, `jobs` and `timeout`. */
WHYSEQ_API const whyseq_option *whyseq_explore_options(void);

/** Executes the runs that teach most, until the budget is spent or the work is stopped.
 *
 * Returns the earlier, resumed and executed runs. If `model` is not NULL it receives the learner's
 * model of them. `report` may be NULL. Fails with WHYSEQ_ERROR_SYSTEM if the runner leaves three
 * runs in a row unanswered, and with WHYSEQ_ERROR_INPUT if it names a step out of range; the file
 * keeps every result until then. Time, apart from the runner's: it relearns whenever the runs have
 * grown by an eighth. */
WHYSEQ_API whyseq_runs *whyseq_explore(const whyseq_exploration *exploration,
                                       const whyseq_settings *settings,
                                       const whyseq_control *control, whyseq_model **model,
                                       whyseq_explore_report *report, whyseq_error **error);

/** The settings of whyseq_shrink: `budget`, `jobs` and `timeout`. */
WHYSEQ_API const whyseq_option *whyseq_shrink_options(void);

/** Executes each run that is not labelled `pass`, and minimises those that prove bad.
 *
 * A result has the verdict and marked event of the run that it came from, and within the budget no
 * single step of it can be left out. Notes tell of runs that did not prove bad. The edits that
 * `model` favours are tried first; if it is NULL, rules are learned from `runs` where there are
 * enough. Fails as whyseq_explore does, and if every run is labelled `pass`.
 * Executions for a run of n steps that shrinks to k: about k log n, and n^2 at worst. */
WHYSEQ_API whyseq_runs *whyseq_shrink(const whyseq_runner *runner, const whyseq_runs *runs,
                                      const whyseq_model *model, const whyseq_settings *settings,
                                      const whyseq_control *control, whyseq_error **error);

#endif
