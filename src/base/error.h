/* Raising errors. Each `fail` returns false, so that `return fail(...)` reads well. */
#pragma once

#include <glib.h>

#include "whyseq/core.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_error, whyseq_error_free)

/* Keeps the first error if one is already set. */
bool fail(whyseq_error **error, whyseq_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* A system error: the formatted text, a colon, and what errno says. */
bool fail_errno(whyseq_error **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Puts context, such as "file:line: ", in front of the error that is already set. */
bool fail_within(whyseq_error **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Moves `cause`, raised on another thread for example, into `error`. */
bool fail_with(whyseq_error **error, whyseq_error *cause);
/* Moves the first of `causes` that is set into `error` and frees the rest. True if none is set. */
bool gather_errors(whyseq_error **error, whyseq_error *const *causes, size_t count);

/* Zeroed memory for a block whose size the input decides, or null and an error that says what it
 * was for. GLib's own allocators abort instead. Release it with g_free. */
void *allocate_large(size_t count, size_t size, const char *purpose, whyseq_error **error);

/* The error for bytes that are not UTF-8 text. It names --encoding. */
bool fail_not_text(const char *bytes, size_t length, whyseq_error **error);
