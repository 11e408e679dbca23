/* What every part of whyseq shares: verdicts, errors and the control of long work.
 *
 * Conventions of the whole library:
 * - A function that can fail takes `whyseq_error **error` last and returns false or NULL. It then
 *   stores an error that the caller frees, unless `error` is NULL.
 * - Text is UTF-8. Steps count from 1, and 0 means "no step".
 * - There is no global state. Any number of threads may share an object through const pointers.
 * - Every `_free` function accepts NULL.
 */
#ifndef WHYSEQ_CORE_H
#define WHYSEQ_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define WHYSEQ_API extern "C" __attribute__((visibility("default")))
#else
#define WHYSEQ_API extern __attribute__((visibility("default")))
#endif

/** The version of the library, as "major.minor.patch". */
WHYSEQ_API const char *whyseq_version(void);

/** How a run ended, or is predicted to end. */
typedef enum {
    WHYSEQ_UNKNOWN,
    WHYSEQ_PASS,
    WHYSEQ_FAIL,
    WHYSEQ_BLOCKED, /**< A step was not available. */
} whyseq_verdict;

#define WHYSEQ_VERDICT_COUNT 4

/** "unknown", "pass", "fail" or "blocked". */
WHYSEQ_API const char *whyseq_verdict_name(whyseq_verdict verdict);

/** The kind of an error. */
typedef enum {
    WHYSEQ_ERROR_USAGE = 1,   /**< A wrong option or argument. */
    WHYSEQ_ERROR_INPUT,       /**< Malformed input, or input that cannot serve the job. */
    WHYSEQ_ERROR_MODEL,       /**< A damaged or newer model file. */
    WHYSEQ_ERROR_LIMIT,       /**< A documented limit was passed, or memory ran out. */
    WHYSEQ_ERROR_SYSTEM,      /**< A file or a child process failed. */
    WHYSEQ_ERROR_UNSUPPORTED, /**< This kind of model cannot do that. */
} whyseq_status;

typedef struct whyseq_error whyseq_error;

WHYSEQ_API whyseq_status whyseq_error_status(const whyseq_error *error);
/** Names the file, line, cause and remedy where they are known. Lives as long as `error`. */
WHYSEQ_API const char *whyseq_error_message(const whyseq_error *error);
WHYSEQ_API void whyseq_error_free(whyseq_error *error);

/** Steers long work. All zeros, or a NULL pointer to it, gives the defaults.
 * The callbacks may be called from any of the work's threads, but one at a time. */
typedef struct {
    uint64_t seed;     /**< The same input and seed give the same result. */
    int threads;       /**< 0 uses every core. Results do not depend on it. */
    double time_limit; /**< Seconds, or 0 for none. At the limit the best result so far is kept. */
    /** Polled; returning true ends the work as the time limit does. */
    bool (*should_stop)(void *user_data);
    /** `fraction` of the named task is done, from 0 to 1. */
    void (*on_progress)(void *user_data, const char *task, double fraction);
    /** Something that a user should read, such as a list of contradictory runs. */
    void (*on_note)(void *user_data, const char *note);
    void *user_data;
} whyseq_control;

#endif
