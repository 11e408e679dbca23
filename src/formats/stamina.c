/* StaMinA: `+`, `-` or `?`, then the symbols. */
#include "formats/lines.h"

static Labels labels = {
    [WHYSEQ_UNKNOWN] = "?", [WHYSEQ_PASS] = "+", [WHYSEQ_FAIL] = "-", [WHYSEQ_BLOCKED] = "-"};

static bool take_start(Line *line, Draft *draft, whyseq_error **error)
{
    return line_take_label(line, labels, &draft->run.verdict) ||
           fail(error, WHYSEQ_ERROR_INPUT,
                "a StaMinA line starts with +, - or ? and a space; mend it, or name another format "
                "with --from");
}

static bool has_label(Line line)
{
    whyseq_verdict verdict;
    return line_take_label(&line, labels, &verdict);
}

static bool recognise(const char *start, size_t length)
{
    return sample_mostly_fits(sample_lines(start, length, has_label));
}

static bool write_run(const Run *run, const Alphabet *alphabet, GString *text,
                      [[maybe_unused]] whyseq_error **error)
{
    append_unmarked_events(g_string_append(text, labels[run->verdict]), run, alphabet);
    return true;
}

static const LineFormat lines = {.take_start = take_start};

const Format stamina_format = {
    .name = "stamina",
    .recognise = recognise,
    .lines = &lines,
    .write_run = write_run,
};
