#include "formats/labels.h"

/* Labels that say nothing by themselves. Naming one of a pair settles the other. */
static const char *const opposites[][2] = {
    {"0", "1"}, {"-1", "1"}, {"-1", "+1"}, {"false", "true"}, {"no", "yes"}, {"n", "y"}, {"f", "t"},
};

static bool same_label(const char *label, const char *other)
{
    /* Data frames write a column of 0 and 1 with gaps as 0.0 and 1.0. */
    size_t length = strlen(other);
    return g_ascii_strncasecmp(label, other, length) == 0 &&
           (!label[length] || g_str_equal(label + length, ".0"));
}

static whyseq_verdict named_by_option(const char *label, const ReadOptions *options)
{
    for (whyseq_verdict verdict = WHYSEQ_PASS; verdict < WHYSEQ_VERDICT_COUNT; verdict++)
        for (const char *const *value = options->values[verdict]; *value; value++)
            if (same_label(label, *value) || same_label(*value, label))
                return verdict;
    return WHYSEQ_UNKNOWN;
}

bool label_parse(const char *label, const ReadOptions *options, whyseq_verdict *verdict,
                 whyseq_error **error)
{
    *verdict = named_by_option(label, options);
    size_t length = strlen(label) - g_str_has_suffix(label, ":");
    if (*verdict != WHYSEQ_UNKNOWN || !*label || verdict_parse(label, length, verdict))
        return true;
    bool binary = false;
    for (size_t side = 0; side < 2 * G_N_ELEMENTS(opposites); side++) {
        if (!same_label(label, opposites[side / 2][side % 2]))
            continue;
        binary = true;
        whyseq_verdict opposite = named_by_option(opposites[side / 2][1 - side % 2], options);
        *verdict = opposite == WHYSEQ_PASS ? WHYSEQ_FAIL : WHYSEQ_PASS;
        if (opposite != WHYSEQ_UNKNOWN)
            return true;
    }
    if (binary)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the label '%s' is ambiguous: which value means failure? Say so with "
                    "--fail-value, as in --fail-value 1 (or with --blocked-value)",
                    label);
    return fail(
        error, WHYSEQ_ERROR_INPUT,
        "'%.60s' is not a verdict; use pass, fail, blocked or unknown, or say what it means "
        "with --fail-value, --blocked-value or --pass-value",
        label);
}

static bool names_file(const char *name, size_t length, const char *path)
{
    g_autofree char *given = g_strndup(name, length);
    g_autofree char *left = g_canonicalize_filename(given, NULL);
    g_autofree char *right = g_canonicalize_filename(path, NULL);
    return g_str_equal(left, right);
}

bool label_of_file(const ReadOptions *options, const char *path, whyseq_verdict *verdict,
                   whyseq_error **error)
{
    whyseq_verdict of_all = WHYSEQ_UNKNOWN, of_file = WHYSEQ_UNKNOWN;
    for (const char *const *given = options->file_verdicts; *given; given++) {
        const char *equals = strrchr(*given, '='), *word = equals ? equals + 1 : *given;
        whyseq_verdict stated;
        if (!verdict_parse(word, strlen(word), &stated))
            return fail(error, WHYSEQ_ERROR_USAGE,
                        "verdict must be pass, fail or blocked, not '%s'", word);
        if (!equals && of_all != WHYSEQ_UNKNOWN && of_all != stated)
            return fail(error, WHYSEQ_ERROR_USAGE,
                        "--verdict is given twice; name each file, as in --verdict bad.txt=fail");
        if (!equals)
            of_all = stated;
        else if (names_file(*given, (size_t)(equals - *given), path))
            of_file = stated;
    }
    *verdict = of_file != WHYSEQ_UNKNOWN ? of_file : of_all;
    return true;
}

bool label_from_options(const Reading *reading, Run *run, whyseq_error **error)
{
    whyseq_verdict given = WHYSEQ_UNKNOWN;
    if (reading->verdicts) {
        g_autofree char *name = run->id ? g_utf8_normalize(run->id, -1, G_NORMALIZE_NFC)
                                        : g_strdup_printf("%" G_GUINT64_FORMAT, run->line);
        if (name)
            given = GPOINTER_TO_UINT(g_hash_table_lookup(reading->verdicts, name));
    }
    if (given == WHYSEQ_UNKNOWN)
        given = reading->verdict;
    if (given != WHYSEQ_UNKNOWN && run->verdict != WHYSEQ_UNKNOWN && given != run->verdict)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the run's own verdict is %s, but --verdict or --verdicts says %s",
                    whyseq_verdict_name(run->verdict), whyseq_verdict_name(given));
    if (given != WHYSEQ_UNKNOWN)
        run->verdict = given;
    return true;
}
