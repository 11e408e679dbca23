/* The run file: `[[id] verdict:] event...` */
#include "formats/csv_header.h"
#include "formats/lines.h"
#include "runs/spelling.h"

static bool ends_in_colon(Word word)
{
    return !word.quoted && word.length > 0 && word.text[word.length - 1] == ':';
}

static bool take_verdict(Word word, Draft *draft, whyseq_error **error)
{
    draft->has_verdict = true;
    if (word.length == 1)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "a colon stands alone; write it right after the verdict, as in 'pass: open'");
    if (verdict_parse(word.text, word.length - 1, &draft->run.verdict))
        return true;
    if (!g_utf8_validate_len(word.text, word.length, nullptr))
        return fail_not_text(word.text, word.length, error);
    return fail(error, WHYSEQ_ERROR_INPUT,
                "'%.*s' is not a verdict; use pass:, fail:, blocked: or unknown:, or quote a name "
                "that ends in a colon",
                WORD_SHOWN(word));
}

static bool fail_mistyped(Word word, whyseq_error **error)
{
    return fail(error, WHYSEQ_ERROR_INPUT,
                "'%.*s' looks like a mistyped verdict; put a colon and a space after a verdict, as "
                "in 'pass: open', or quote it if it is an event",
                WORD_SHOWN(word));
}

static bool take_id(Line *line, Draft *draft, whyseq_error **error)
{
    Word id;
    if (!line_take_word(line, &draft->buffer, &id, error))
        return false;
    draft->run.id = word_to_id(id, draft->id, error);
    return draft->run.id;
}

static bool take_start(Line *line, Draft *draft, whyseq_error **error)
{
    Line rest = *line;
    Word first;
    draft->has_verdict = false;
    if (*rest.at == '!')
        return true;
    if (*rest.at != '"')
        first = line_take_bare(&rest);
    else if (!line_take_word(&rest, &draft->buffer, &first, error))
        return false;
    if (ends_in_colon(first)) {
        *line = rest;
        return take_verdict(first, draft, error);
    }
    Word second = line_take_bare(&rest);
    second.quoted = second.text[*second.text == '!'] == '"';
    if (ends_in_colon(second)) {
        bool taken = take_id(line, draft, error) && take_verdict(second, draft, error);
        *line = rest;
        return taken;
    }
    if (!first.quoted && verdict_is_mistyped(first.text, first.length))
        return fail_mistyped(first, error);
    if (verdict_is_mistyped(second.text, second.length) && memchr(second.text, ':', second.length))
        return fail_mistyped(second, error);
    return true;
}

/* One of the GUI paper's lines would otherwise pass for a run with no verdict. */
static bool refuse_gui_line(Draft *draft, const Alphabet *alphabet, whyseq_error **error)
{
    const Run *run = &draft->run;
    if (draft->has_verdict || run->length < 3)
        return true;
    const char *flag = alphabet_name(alphabet, run->events[run->length - 2]);
    if ((flag[0] != 'T' && flag[0] != 'F') || flag[1])
        return true;
    const char *number = alphabet_name(alphabet, run->events[run->length - 1]);
    uint64_t stop = 0;
    if (!word_is_count((Word){number, strlen(number)}, &stop) || stop > run->length - 2)
        return true;
    return fail(
        error, WHYSEQ_ERROR_INPUT,
        "this ends in '%s %s' as the GUI paper's lines do, but the rest is a run file; keep "
        "to one format, or start the line with 'unknown:' if those are events",
        flag, number);
}

static bool has_verdict(Line line)
{
    whyseq_verdict verdict;
    for (int position = 0; position < 2; position++) {
        g_auto(EventBuffer) buffer = {};
        Word word;
        if (!line_take_word(&line, &buffer, &word, nullptr))
            return false;
        if (ends_in_colon(word))
            return verdict_parse(word.text, word.length - 1, &verdict);
    }
    return false;
}

/* Inside JSON, `login failed: timeout` is only text. */
static bool recognise(const char *start, size_t length)
{
    Word sample = word_trimmed((Word){start, length});
    if (sample.length > 1 &&
        (memcmp(sample.text, "{\"", 2) == 0 || memcmp(sample.text, "[{", 2) == 0))
        return false;
    return sample_lines(start, length, has_verdict).fitting > 0;
}

static bool write_run(const Run *run, const Alphabet *alphabet, GString *text,
                      [[maybe_unused]] whyseq_error **error)
{
    size_t start = text->len;
    run_append_line(text, run, alphabet);
    const char *line = text->str + start;
    /* Events alone, with punctuation in their names, could pass for a table's header. */
    if (run->verdict == WHYSEQ_UNKNOWN && !run->id && strpbrk(line, ",;|") &&
        !g_str_has_prefix(line, "unknown: ") && sample_header_end(line, text->len - start))
        g_string_insert(text, (gssize)start, "unknown: ");
    return true;
}

static const LineFormat lines = {
    .take_start = take_start, .finish = refuse_gui_line, .is_run_file = true};

const Format runs_format = {
    .name = "runs",
    .recognise = recognise,
    .lines = &lines,
    .write_run = write_run,
};
