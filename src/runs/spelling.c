#include "runs/spelling.h"

#include "runs/alphabet_table.h"

void append_quoted(GString *out, const char *text)
{
    static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    g_string_append_c(out, '"');
    for (;; text++) {
        const char *plain = text;
        while ((uint8_t)*text >= ' ' && *text != '"' && *text != '\\' && *text != '\x7f')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (!*text)
            break;
        const char *escaped = strchr(special, *text);
        if (escaped)
            g_string_append_c(g_string_append_c(out, '\\'), letters[escaped - special]);
        else
            g_string_append_printf(out, "\\u%04x", (unsigned)*text);
    }
    g_string_append_c(out, '"');
}

static bool needs_quotes(const char *name)
{
    size_t length = 0;
    for (; name[length]; length++)
        if (name[length] == ' ' || g_ascii_iscntrl(name[length]))
            return true;
    return length == 0 || name[0] == '"' || name[0] == '!' || name[length - 1] == ':' ||
           g_str_has_prefix(name, CURLY_QUOTE) || g_str_has_prefix(name, BYTE_ORDER_MARK) ||
           strstr(name, NO_BREAK_SPACE);
}

void append_word(GString *text, const char *name)
{
    if (needs_quotes(name))
        append_quoted(text, name);
    else
        g_string_append(text, name);
}

void append_csv_cell(GString *out, const char *cell)
{
    if (!strpbrk(cell, ",;|\t\"")) {
        g_string_append(out, cell);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *quote; (quote = strchr(cell, '"')); cell = quote + 1)
        g_string_append_c(g_string_append_len(out, cell, quote + 1 - cell), '"');
    g_string_append_c(g_string_append(out, cell), '"');
}

void append_csv_text(GString *out, const char *text)
{
    size_t length = strlen(text);
    bool plain =
        length > 0 && !starts_formula(text) && !strchr("\"# ", text[0]) && text[length - 1] != ' ';
    for (size_t index = 0; plain && index < length; index++)
        plain = !g_ascii_iscntrl(text[index]);
    if (plain) {
        append_csv_cell(out, text);
        return;
    }
    g_autoptr(GString) quoted = g_string_new(nullptr);
    append_quoted(quoted, text);
    append_csv_cell(out, quoted->str);
}

void run_append_events(GString *text, const Run *run, const Alphabet *alphabet)
{
    enum {
        STEPS_AT_A_TIME = 64
    };
    for (uint32_t first = 0; first < run->length; first += STEPS_AT_A_TIME) {
        uint32_t last = MIN(first + STEPS_AT_A_TIME, run->length);
        size_t start = text->len, size = 1 + NAME_KEY_BYTES;
        for (uint32_t step = first; step < last; step++)
            size += alphabet->entries[run->events[step]].word_length + 1;
        char *at = g_string_set_size(text, start + size)->str + start;
        for (uint32_t step = first; step < last; step++) {
            const NameEntry *entry = &alphabet->entries[run->events[step]];
            *at = ' ';
            at += step > 0;
            *at = '!';
            at += step + 1 == run->mark;
            /* A copy of fixed size is one instruction, and the next word overwrites the excess. */
            if (entry->word_length == entry->length && entry->length <= NAME_KEY_BYTES)
                memcpy(at, &entry->key, NAME_KEY_BYTES);
            else
                memcpy(at, entry->word, entry->word_length);
            at += entry->word_length;
        }
        g_string_truncate(text, (size_t)(at - text->str));
    }
}

void run_append_json_events(GString *text, const Run *run, const Alphabet *alphabet)
{
    g_string_append_c(text, '[');
    for (uint32_t step = 0; step < run->length; step++)
        append_quoted(step ? g_string_append_c(text, ',') : text,
                      alphabet_name(alphabet, run->events[step]));
    g_string_append_c(text, ']');
}

static const char *word_at(const Run *run, const Alphabet *alphabet, uint32_t index)
{
    return index < run->length ? alphabet_word(alphabet, run->events[index]) : "";
}

/* Whether the events alone could be taken for a comment, a verdict or another format. */
static bool could_be_misread(const Run *run, const Alphabet *alphabet)
{
    const char *first = word_at(run, alphabet, 0), *second = word_at(run, alphabet, 1);
    const char *last_but_one = word_at(run, alphabet, run->length - 2);
    bool comment_or_stamina = first[0] && !first[1] && strchr("#+-?", first[0]);
    bool abbadingo = run->length == 2 && g_ascii_isdigit(first[0]) && g_ascii_isdigit(second[0]);
    bool gui_line = last_but_one[0] && !last_but_one[1] && strchr("TFtf", last_but_one[0]);
    bool structured = strchr("{[<", first[0]) || strpbrk(first, ",;");
    return run->length == 0 || comment_or_stamina || abbadingo || gui_line || structured ||
           verdict_is_mistyped(first, strlen(first)) || verdict_is_mistyped(second, strlen(second));
}

void run_append_line(GString *text, const Run *run, const Alphabet *alphabet)
{
    if (run->id) {
        if (g_str_equal(run->id, "#") || strchr("{[<", run->id[0]))
            append_quoted(text, run->id);
        else
            append_word(text, run->id);
        g_string_append_c(text, ' ');
    }
    if (run->id || run->verdict != WHYSEQ_UNKNOWN || could_be_misread(run, alphabet)) {
        g_string_append(text, whyseq_verdict_name(run->verdict));
        g_string_append(text, run->length ? ": " : ":");
    }
    run_append_events(text, run, alphabet);
    g_string_append_c(text, '\n');
}

void run_append_place(GString *text, const Run *run)
{
    if (run->file)
        g_string_append_printf(text, "%s:%" G_GUINT64_FORMAT, run->file, run->line);
    else if (run->id)
        append_word(text, run->id);
    else
        g_string_append_printf(text, "run %" G_GUINT64_FORMAT, run->line);
}
