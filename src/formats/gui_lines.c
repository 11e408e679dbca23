/* The GUI paper's lines: the events, then `T length`, or `F index` counted from 0. */
#include "formats/lines.h"
#include "runs/spelling.h"

static bool take_outcome(Line *line, whyseq_verdict *verdict, uint64_t *number)
{
    bool has_number = word_is_count(line_take_last(line), number);
    Word flag = line_take_last(line);
    char letter = flag.length == 1 ? g_ascii_toupper(*flag.text) : '\0';
    *verdict = letter == 'T' ? WHYSEQ_PASS : WHYSEQ_BLOCKED;
    return has_number && (letter == 'T' || letter == 'F');
}

static bool take_end(Line *line, Draft *draft, whyseq_error **error)
{
    return take_outcome(line, &draft->run.verdict, &draft->stated_number) ||
           fail(error, WHYSEQ_ERROR_INPUT,
                "this does not end in 'T length' or 'F index' as the GUI paper's lines around it "
                "do; mend it, or name another format with --from");
}

static bool finish(Draft *draft, [[maybe_unused]] const Alphabet *alphabet, whyseq_error **error)
{
    Run *run = &draft->run;
    bool passed = run->verdict == WHYSEQ_PASS;
    if (run->mark)
        return fail(error, WHYSEQ_ERROR_INPUT, "the GUI paper's lines have no ! marks; remove it");
    if (passed ? draft->stated_number != run->length : draft->stated_number >= run->length)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "'%c %" G_GUINT64_FORMAT
                    "' does not fit %u events: T takes their number, and F "
                    "the index of the blocked one, counted from 0",
                    passed ? 'T' : 'F', draft->stated_number, run->length);
    run->mark = passed ? 0 : (uint32_t)draft->stated_number + 1;
    return true;
}

static bool has_outcome(Line line)
{
    whyseq_verdict verdict;
    uint64_t number;
    return take_outcome(&line, &verdict, &number);
}

static bool recognise(const char *start, size_t length)
{
    return sample_mostly_fits(sample_lines(start, length, has_outcome));
}

static bool write_run(const Run *run, const Alphabet *alphabet, GString *text, whyseq_error **error)
{
    bool passed = run->verdict == WHYSEQ_PASS;
    if (!passed && !(run->verdict == WHYSEQ_BLOCKED && run->mark))
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the GUI paper's lines hold only runs that pass or are blocked at a marked "
                    "step, and this one is %s",
                    whyseq_verdict_name(run->verdict));
    if (run->length && g_str_equal(alphabet_name(alphabet, run->events[0]), "#"))
        return fail(error, WHYSEQ_ERROR_INPUT, "a line that starts with # would be a comment");
    run_append_events(text, &(Run){run->events, run->length}, alphabet);
    g_string_append_printf(text, "%s%c %u\n", run->length ? " " : "", passed ? 'T' : 'F',
                           passed ? run->length : run->mark - 1);
    return true;
}

static const LineFormat lines = {.take_end = take_end, .finish = finish};

const Format gui_format = {
    .name = "gui",
    .recognise = recognise,
    .lines = &lines,
    .write_run = write_run,
};
