#include "support/fixtures.h"

#include "base/random.h"
#include "runs/spelling.h"
#include "support/round_trip.h"

void assert_error_says(const whyseq_error *error, const char *part)
{
    g_assert_nonnull(error);
    if (!strstr(whyseq_error_message(error), part))
        g_error("expected [%s] in [%s]", part, whyseq_error_message(error));
}

whyseq_settings *settings_from_text(const char *text)
{
    whyseq_settings *settings = whyseq_settings_new();
    g_auto(GStrv) assignments = g_strsplit(text ? text : "", " ", -1);
    for (char **assignment = assignments; *assignment; assignment++) {
        g_auto(GStrv) parts = g_strsplit(*assignment, "=", 2);
        g_assert_cmpuint(g_strv_length(parts), ==, 2);
        whyseq_settings_set(settings, parts[0], parts[1]);
    }
    return settings;
}

Dataset *try_runs_from_text(const char *text, const char *settings, whyseq_error **error)
{
    g_autoptr(whyseq_settings) given = settings_from_text(settings);
    g_autoptr(Input) input = input_from_bytes("text", text, strlen(text));
    return try_runs_from_input(input, given, error);
}

Dataset *runs_from_text(const char *text)
{
    whyseq_error *error = nullptr;
    Dataset *runs = try_runs_from_text(text, nullptr, &error);
    assert_no_error(error);
    return runs;
}

char *runs_to_text(const Dataset *runs)
{
    GString *text = g_string_new(nullptr);
    for (size_t index = 0; index < runs->count; index++)
        run_append_line(text, &runs->runs[index], runs->alphabet);
    return g_string_free(text, false);
}

const char *const toy_programs[] = {"disb",  "reqs",  "2cons", "2excl",
                                    "3cons", "3excl", "cmpd",  nullptr};

static const uint32_t toy_event_counts[] = {3, 3, 3, 3, 4, 5, 5};

/* Whether the last of `steps`, a digit each, is blocked. */
static bool is_blocked(size_t toy, const char *steps)
{
    bool after_0 = g_str_has_suffix(steps, "01");
    const bool blocked[] = {
        g_str_has_suffix(steps, "0"),
        g_str_has_suffix(steps, "2") && !strchr(steps, '1'),
        after_0,
        g_str_has_suffix(steps, "1") && strchr(steps, '0'),
        g_str_has_suffix(steps, "012"),
        g_str_has_suffix(steps, "2") && strstr(steps, "01"),
        after_0 || g_str_has_suffix(steps, "123") ||
            (g_str_has_suffix(steps, "4") && !strchr(steps, '2')),
    };
    return blocked[toy];
}

Dataset *toy_runs(const char *program, size_t count, uint32_t length, uint64_t seed)
{
    size_t toy = 0;
    while (!g_str_equal(toy_programs[toy], program))
        toy++;
    Dataset *runs = whyseq_runs_new();
    for (uint32_t event = 0; event < toy_event_counts[toy]; event++)
        alphabet_add(runs->alphabet, &"01234"[event], 1, nullptr);
    g_autofree Event *events = g_new(Event, length + 1);
    g_autofree char *digits = g_malloc0(length + 1);
    Random random = random_new(seed, toy);
    for (size_t index = 0; index < count; index++) {
        uint32_t mark = 0;
        for (uint32_t step = 0; step < length; step++) {
            events[step] = (Event)random_below(&random, toy_event_counts[toy]);
            digits[step] = (char)('0' + events[step]);
            digits[step + 1] = '\0';
            if (!mark && is_blocked(toy, digits))
                mark = step + 1;
        }
        Run run = {events, length, mark, mark ? WHYSEQ_BLOCKED : WHYSEQ_PASS};
        g_assert_true(dataset_add(runs, &run, nullptr));
    }
    return runs;
}

whyseq_model *learn_model(const Dataset *runs, const char *learner, const char *settings)
{
    g_autoptr(whyseq_settings) learning = settings_from_text(settings);
    whyseq_error *error = nullptr;
    whyseq_model *model = whyseq_learn(runs, learner, learning, nullptr, nullptr, &error);
    assert_no_error(error);
    return model;
}

double model_accuracy(const whyseq_model *model, const Dataset *runs)
{
    g_autofree Judgement *judgements = g_new(Judgement, runs->count);
    trained_judge(model, runs, 1, judgements);
    size_t right = 0;
    for (size_t index = 0; index < runs->count; index++)
        right += judgements[index].verdict == runs->runs[index].verdict;
    return (double)right / (double)runs->count;
}

bool stop_at_once([[maybe_unused]] void *user_data)
{
    return true;
}
