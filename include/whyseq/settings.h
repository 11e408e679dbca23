/* Named settings, and the tables that say which ones a job takes.
 *
 * A key is the name of the command's option without its dashes, so the command's reference also
 * documents the library. Wherever settings are taken, NULL means the defaults, and a key or value
 * that the job's table does not allow is a WHYSEQ_ERROR_USAGE.
 */
#ifndef WHYSEQ_SETTINGS_H
#define WHYSEQ_SETTINGS_H

#include "whyseq/core.h"

typedef struct whyseq_settings whyseq_settings;

WHYSEQ_API whyseq_settings *whyseq_settings_new(void);
WHYSEQ_API void whyseq_settings_free(whyseq_settings *settings);
/** Copies both strings. A list option keeps every value given; any other uses the last. */
WHYSEQ_API void whyseq_settings_set(whyseq_settings *settings, const char *key, const char *value);
/** The last value given for `key`, or NULL. */
WHYSEQ_API const char *whyseq_settings_get(const whyseq_settings *settings, const char *key);

/** The type of an option, and of the field that receives its value. */
typedef enum {
    WHYSEQ_OPTION_FLAG,    /**< bool, from "true" or "false" */
    WHYSEQ_OPTION_INTEGER, /**< int64_t */
    WHYSEQ_OPTION_REAL,    /**< double */
    WHYSEQ_OPTION_CHOICE,  /**< int: the position of the value among those in `values` */
    WHYSEQ_OPTION_TEXT,    /**< const char *, or NULL */
    WHYSEQ_OPTION_LIST,    /**< const char *const *, ended by NULL; never NULL itself */
} whyseq_option_type;

/** One row of an option table. A row whose name is NULL ends the table. */
typedef struct {
    const char *name;
    whyseq_option_type type;
    const char *values;   /**< A placeholder such as "FILE", or a choice's "text|json". */
    const char *fallback; /**< The default as text. With NULL the field is left as it was. */
    const char *help;
    size_t offset;           /**< Of the field, in the struct that the table describes. */
    double minimum, maximum; /**< The range of a number. */
    char letter;             /**< The command's one-letter form, or 0. */
} whyseq_option;

/** Checks `settings` against `table` and stores each value or default in the struct `fields`.
 * Text points into `settings`. Numbers are decimal with a point, whatever the locale. */
WHYSEQ_API bool whyseq_settings_read(const whyseq_settings *settings, const whyseq_option *table,
                                     void *fields, whyseq_error **error);

#endif
