#include "base/error.h"

#include <errno.h>

struct whyseq_error {
    whyseq_status status;
    char *message;
};

whyseq_status whyseq_error_status(const whyseq_error *error)
{
    return error->status;
}

const char *whyseq_error_message(const whyseq_error *error)
{
    return error->message;
}

void whyseq_error_free(whyseq_error *error)
{
    if (error)
        g_free(error->message);
    g_free(error);
}

bool fail_with(whyseq_error **error, whyseq_error *cause)
{
    if (error && !*error)
        *error = cause;
    else
        whyseq_error_free(cause);
    return false;
}

bool gather_errors(whyseq_error **error, whyseq_error *const *causes, size_t count)
{
    bool none = true;
    for (size_t index = 0; index < count; index++)
        if (causes[index])
            none = fail_with(error, causes[index]);
    return none;
}

bool fail(whyseq_error **error, whyseq_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    whyseq_error *cause = g_new(whyseq_error, 1);
    /* Messages quote bad input, which may not be text. */
    *cause = (whyseq_error){status, g_utf8_make_valid(message, -1)};
    return fail_with(error, cause);
}

bool fail_errno(whyseq_error **error, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, WHYSEQ_ERROR_SYSTEM, "%s: %s", message, cause);
}

bool fail_within(whyseq_error **error, const char *format, ...)
{
    if (!error || !*error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *context = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(whyseq_error) cause = g_steal_pointer(error);
    return fail(error, cause->status, "%s%s", context, cause->message);
}

void *allocate_large(size_t count, size_t size, const char *purpose, whyseq_error **error)
{
    void *block = g_try_malloc0_n(MAX(count, 1), MAX(size, 1));
    if (!block)
        fail(error, WHYSEQ_ERROR_LIMIT, "not enough memory for %s (%.0f MB); use less input",
             purpose, (double)count * (double)size / 1e6);
    return block;
}

bool fail_not_text(const char *bytes, size_t length, whyseq_error **error)
{
    bool has_nul = memchr(bytes, 0, length);
    return fail(
        error, WHYSEQ_ERROR_INPUT,
        "the text %s; unpack it if it is compressed, or name its encoding, as in --encoding %s",
        has_nul ? "holds a NUL byte" : "is not UTF-8", has_nul ? "UTF-16" : "WINDOWS-1252");
}
