#include "formats/labels.h"

/* Labels that say nothing by themselves. Naming one of a pair settles the other. */
static const char *const opposites[][2] = {
    {"0", "1"}, {"false", "true"}, {"no", "yes"}, {"n", "y"}, {"f", "t"}, {"f", "p"},
};

/* How data frames and people write a gap. */
static const char *const gaps[] = {"", "na", "n/a", "nan", "null", "skip", "not run"};

/* Data frames write a column of 0 and 1 with gaps as 0.0 and 1.0. */
static Word without_zero_fraction(Word label)
{
    const char *end = label.text + label.length;
    if (label.length > 2 && (end[-2] == '.' || end[-2] == ',') && end[-1] == '0')
        label.length -= 2;
    return label;
}

static bool same_label(Word label, const char *other)
{
    Word left = without_zero_fraction(label), right = without_zero_fraction(WORD_OF(other));
    if (word_is_ascii(left))
        return left.length == right.length &&
               g_ascii_strncasecmp(left.text, right.text, left.length) == 0;
    g_autofree char *left_folded = word_folded(left), *right_folded = word_folded(right);
    return g_str_equal(left_folded, right_folded);
}

static bool named_by_option(Word label, const ReadOptions *options, whyseq_verdict *verdict)
{
    for (*verdict = WHYSEQ_UNKNOWN; *verdict < WHYSEQ_VERDICT_COUNT; ++*verdict)
        for (const char *const *value = options->values[*verdict]; *value; value++)
            if (same_label(label, *value))
                return true;
    return false;
}

static bool is_gap(Word label)
{
    for (size_t index = 0; index < G_N_ELEMENTS(gaps); index++)
        if (word_is(label, gaps[index]))
            return true;
    return false;
}

static bool parse_one_of_two(Word label, const ReadOptions *options, whyseq_verdict *verdict,
                             whyseq_error **error)
{
    bool is_one_of_two = false;
    for (size_t side = 0; side < 2 * G_N_ELEMENTS(opposites); side++) {
        const char *const *pair = opposites[side / 2];
        if (!same_label(label, pair[side % 2]))
            continue;
        is_one_of_two = true;
        whyseq_verdict opposite;
        if (named_by_option(WORD_OF(pair[1 - side % 2]), options, &opposite) &&
            opposite != WHYSEQ_UNKNOWN) {
            *verdict = opposite == WHYSEQ_PASS ? WHYSEQ_FAIL : WHYSEQ_PASS;
            return true;
        }
    }
    if (is_one_of_two && !*options->values[WHYSEQ_FAIL])
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the label '%.*s' is ambiguous: which value means failure? Say so with "
                    "--fail-value, as in --fail-value 1 (or with --blocked-value)",
                    WORD_SHOWN(label));
    if (!g_utf8_validate_len(label.text, label.length, nullptr))
        return fail_not_text(label.text, label.length, error);
    return fail(error, WHYSEQ_ERROR_INPUT,
                "'%.*s' is not a verdict; use pass, fail, blocked or unknown, say what it means "
                "with --pass-value, --fail-value, --blocked-value or --unknown-value, or use "
                "--verdict-column to name another column or none",
                WORD_SHOWN(label));
}

bool label_parse(Word label, const ReadOptions *options, whyseq_verdict *verdict,
                 whyseq_error **error)
{
    bool has_colon = label.length > 0 && label.text[label.length - 1] == ':';
    if (named_by_option(label, options, verdict) ||
        verdict_parse(label.text, label.length - has_colon, verdict))
        return true;
    *verdict = WHYSEQ_UNKNOWN;
    return is_gap(label) || parse_one_of_two(label, options, verdict, error);
}
