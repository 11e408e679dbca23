#include "formats/input.h"

#include <fcntl.h>
#include <unistd.h>

#include "formats/byte_masks.h"
#include "formats/growth.h"
#include "runs/spelling.h"

enum {
    NO_DESCRIPTOR = -1,
    FIRST_READ = 1 << 16,
    MOST_HELD = 2000000000,
};

struct Input {
    char *name;
    int descriptor; /* NO_DESCRIPTOR once everything has been read. */
    bool is_standard;
    char *ahead; /* Read but not consumed, from `consumed` to `length`, then a NUL. */
    size_t consumed, length;
};

static void close_descriptor(Input *input)
{
    if (input->descriptor != NO_DESCRIPTOR && !input->is_standard)
        close(input->descriptor);
    input->descriptor = NO_DESCRIPTOR;
}

void input_free(Input *input)
{
    if (!input)
        return;
    close_descriptor(input);
    g_free(input->name);
    g_free(input->ahead);
    g_free(input);
}

const char *input_name(const Input *input)
{
    return input->name;
}

char *input_stem(const Input *input)
{
    if (input->is_standard)
        return nullptr;
    g_autofree char *stem = g_path_get_basename(input->name);
    char *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    return g_utf8_normalize(stem, -1, G_NORMALIZE_NFC);
}

bool fail_at(whyseq_error **error, const Input *input, uint64_t line, const char *format, ...)
{
    if (error && *error)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail(error, WHYSEQ_ERROR_INPUT, "%s", cause);
    return fail_within_line(error, input, line);
}

bool fail_within_line(whyseq_error **error, const Input *input, uint64_t line)
{
    return fail_within(error, "%s:%" G_GUINT64_FORMAT ": ", input->name, line);
}

static bool read_some(Input *input, char *buffer, size_t capacity, size_t *length,
                      whyseq_error **error)
{
    ssize_t count =
        input->descriptor == NO_DESCRIPTOR ? 0 : read(input->descriptor, buffer, capacity);
    if (count < 0)
        return fail_errno(error, "cannot read %s", input->name);
    if (count == 0)
        close_descriptor(input);
    *length = (size_t)count;
    return true;
}

/* Holds `wanted` bytes that are not yet consumed, or all that there are. */
static bool read_ahead(Input *input, size_t wanted, whyseq_error **error)
{
    size_t held = input->length - input->consumed;
    if (held >= wanted || input->descriptor == NO_DESCRIPTOR)
        return true;
    if (held >= MOST_HELD)
        return fail(error, WHYSEQ_ERROR_LIMIT,
                    "%s: it must be held whole, and is past the limit of 2 GB for that; split it",
                    input->name);
    wanted = MIN(wanted, MOST_HELD);
    char *grown = g_try_realloc(input->ahead, MAX(wanted, input->length) + 1);
    if (!grown)
        return fail(error, WHYSEQ_ERROR_LIMIT, "%s: not enough memory to hold the file; split it",
                    input->name);
    input->ahead = input->consumed ? memmove(grown, grown + input->consumed, held) : grown;
    input->consumed = 0;
    input->length = held;
    for (size_t count = 1; count && input->length < wanted; input->length += count)
        if (!read_some(input, grown + input->length, wanted - input->length, &count, error))
            return false;
    grown[input->length] = '\0';
    return true;
}

const char *input_peek(Input *input, size_t wanted, size_t *length, whyseq_error **error)
{
    if (!read_ahead(input, wanted, error))
        return nullptr;
    *length = MIN(wanted, input->length - input->consumed);
    return input->ahead + input->consumed;
}

bool input_slide(Input *input, Window *window, whyseq_error **error)
{
    if (window->at)
        input->consumed = (size_t)(window->at - input->ahead);
    window_close(window);
    if (!read_ahead(input, MAX(FIRST_READ, 2 * (input->length - input->consumed)), error))
        return false;
    *window = (Window){input->ahead + input->consumed, input->ahead + input->length,
                       input->descriptor == NO_DESCRIPTOR};
    return true;
}

bool input_read(Input *input, char *buffer, size_t capacity, size_t *length, whyseq_error **error)
{
    if (input->consumed == input->length)
        return read_some(input, buffer, capacity, length, error);
    *length = MIN(capacity, input->length - input->consumed);
    memcpy(buffer, input->ahead + input->consumed, *length);
    input->consumed += *length;
    return true;
}

bool input_ends_within(const Input *input, size_t size)
{
    return input->descriptor == NO_DESCRIPTOR && input->length - input->consumed <= size;
}

const char *input_peek_all(Input *input, size_t *length, whyseq_error **error)
{
    for (size_t wanted = FIRST_READ;; wanted *= 2) {
        const char *bytes = input_peek(input, wanted, length, error);
        if (!bytes || (*length < wanted && input->descriptor == NO_DESCRIPTOR))
            return bytes;
    }
}

VECTORISED static uint64_t count_line_feeds(const char *text, size_t length)
{
    uint64_t count = 0;
    size_t done = 0;
    for (; done + 64 <= length; done += 64)
        count += (uint64_t)__builtin_popcountll(matches_in_64(text + done, '\n'));
    for (; done < length; done++)
        count += text[done] == '\n';
    return count;
}

uint64_t count_lines(const char *text, size_t length)
{
    return count_line_feeds(text, length);
}

char *input_read_all(Input *input, size_t *length, whyseq_error **error)
{
    const char *bytes = input_peek_all(input, length, error), *invalid = nullptr;
    if (!bytes)
        return nullptr;
    if (!g_utf8_validate_len(bytes, *length, &invalid)) {
        fail_not_text(bytes, *length, error);
        fail_within_line(error, input, 1 + count_lines(bytes, (size_t)(invalid - bytes)));
        return nullptr;
    }
    char *text = memmove(input->ahead, bytes, *length + 1);
    input->ahead = g_strdup("");
    input->consumed = input->length = 0;
    return text;
}

static bool convert(Input *input, const char *encoding, whyseq_error **error)
{
    size_t length = 0, converted = 0;
    const char *bytes = input_peek_all(input, &length, error);
    if (!bytes)
        return false;
    if (!check_room(2 * length, error))
        return fail_within(error, "%s: ", input->name);
    g_autoptr(GError) cause = nullptr;
    char *text = g_convert(bytes, (gssize)length, "UTF-8", encoding, nullptr, &converted, &cause);
    if (!text)
        return fail(error, WHYSEQ_ERROR_INPUT, "%s: cannot read it as %s: %s; check --encoding",
                    input->name, encoding, cause->message);
    g_free(input->ahead);
    input->ahead = text;
    input->length = converted;
    return true;
}

static bool skip_byte_order_mark(Input *input, whyseq_error **error)
{
    size_t length = 0;
    const char *start = input_peek(input, strlen(BYTE_ORDER_MARK), &length, error);
    if (start && g_str_has_prefix(start, BYTE_ORDER_MARK))
        input->consumed += length;
    return start;
}

Input *input_open(const char *path, const char *encoding, whyseq_error **error)
{
    g_autoptr(Input) input = g_new0(Input, 1);
    input->is_standard = g_str_equal(path, "-");
    input->name = g_utf8_make_valid(input->is_standard ? "stdin" : path, -1);
    input->descriptor = input->is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (input->descriptor < 0) {
        fail_errno(error, "cannot read %s", path);
        return nullptr;
    }
    if ((encoding && !convert(input, encoding, error)) || !skip_byte_order_mark(input, error))
        return nullptr;
    return g_steal_pointer(&input);
}

Input *input_from_bytes(const char *name, const void *bytes, size_t length)
{
    Input *input = g_new0(Input, 1);
    char *copy = g_string_free(g_string_new_len(length ? bytes : "", (gssize)length), false);
    *input = (Input){g_strdup(name), NO_DESCRIPTOR, .ahead = copy, .length = length};
    skip_byte_order_mark(input, nullptr);
    return input;
}
