#include "base/compare.h"
#include "base/table.h"
#include "learn/edsm/ladder.h"
#include "model/automaton_model.h"
#include "runs/spelling.h"
#include "runs/split.h"

constexpr int HOLD_OUT_FOLDS = 10;
constexpr int FEWEST_TO_HOLD_OUT = 50;
/* More misjudged runs than this share are not wrong labels but a wrong kind of model. */
constexpr double MOST_SUSPECTS = 0.1;
constexpr int SUSPECTS_NOTED = 100;
constexpr int SUSPECTS_KEPT = 10000;

extern const Learner edsm_learner;

static const whyseq_option edsm_options[] = {
    {"effort", WHYSEQ_OPTION_REAL, "X", "1", "Scales the search's work; 0 merges greedily only",
     offsetof(EdsmOptions, effort), 0, 1000},
    {"tolerant", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Take a few labels to be wrong if that gives a much smaller automaton",
     offsetof(EdsmOptions, tolerant)},
    {"states", WHYSEQ_OPTION_INTEGER, "N", "4096", "The most states", offsetof(EdsmOptions, states),
     1, 1e6},
    {},
};

static int compare_places(const void *one, const void *other)
{
    const Run *left = one, *right = other;
    int by_file = g_strcmp0(left->file, right->file);
    return by_file ? by_file : COMPARE(left->line, right->line);
}

static void append_suspects(GString *text, const Dfa *dfa, const Dataset *runs, size_t most)
{
    g_autoptr(GArray) suspects = g_array_new(false, false, sizeof(Run));
    for (size_t index = 0; index < runs->count; index++)
        if (automaton_misjudges(dfa, &runs->runs[index]))
            g_array_append_val(suspects, runs->runs[index]);
    g_array_sort(suspects, compare_places);
    g_string_append_printf(text,
                           " It contradicts %u run%s. If the system is no more than this "
                           "automaton, these labels are suspect:",
                           suspects->len, plural(suspects->len));
    for (size_t index = 0; index < MIN(suspects->len, most); index++) {
        g_string_append_c(text, ' ');
        run_append_place(text, &g_array_index(suspects, Run, index));
    }
    if (suspects->len > most)
        g_string_append_printf(text, " and %zu more", suspects->len - most);
}

static char *describe(const Finding *finding, const Dataset *runs, size_t most_suspects)
{
    const Contender *best = &finding->best;
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "An automaton of %u state%s was found by %s.", best->dfa->state_count,
                    plural(best->dfa->state_count), finding->method);
    if (!finding->convincing)
        g_string_append(text, " It is hardly shorter than a list of the verdicts, so it may not "
                              "hold for other runs: add runs, or raise effort.");
    if (finding->convincing && best->misjudged && best->misjudged <= MOST_SUSPECTS * runs->count)
        append_suspects(text, best->dfa, runs, most_suspects);
    else if (best->misjudged)
        g_string_append_printf(text, " It misjudges %zu of the training runs.", best->misjudged);
    return g_string_free(text, false);
}

/* Learns again without one fold, which is quick because no wide search is repeated. */
static bool judge_held_out(const Training *training, const EdsmOptions *options,
                           const Finding *earlier, whyseq_error **error)
{
    const Dataset *runs = training->runs;
    if (!training->held_out || runs->count < FEWEST_TO_HOLD_OUT || job_was_stopped(training->job))
        return true;
    g_autofree uint8_t *folds = split_into_folds(runs, HOLD_OUT_FOLDS, training->job->seed);
    g_autoptr(Dataset) rest = split_outside(runs, folds, 0);
    g_auto(Finding) finding = {};
    if (!climb_ladder(rest, options, earlier, training->job, &finding, error))
        return false;
    g_autoptr(Model) model = automaton_model_new(&edsm_learner, finding.best.dfa, rest, "", error);
    if (!model)
        return false;
    for (size_t index = 0; index < runs->count && !job_was_stopped(training->job); index++)
        if (folds[index] == 0)
            automaton_model_predict(model, &runs->runs[index], 1, &training->held_out[index]);
    return true;
}

static Model *train(const Training *training, whyseq_error **error)
{
    EdsmOptions options = {};
    g_auto(Finding) finding = {};
    if (!training_options(training, &edsm_learner, &options, error) ||
        !climb_ladder(training->runs, &options, nullptr, training->job, &finding, error) ||
        !judge_held_out(training, &options, &finding, error))
        return nullptr;
    g_autofree char *brief = describe(&finding, training->runs, SUSPECTS_NOTED);
    job_note(training->job, "%s", brief);
    g_autofree char *note = describe(&finding, training->runs, SUSPECTS_KEPT);
    return automaton_model_new(&edsm_learner, finding.best.dfa, training->runs, note, error);
}

static Model *load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    return automaton_model_load(&edsm_learner, json, loading, error);
}

const Learner edsm_learner = {
    .name = "edsm",
    .summary = "an automaton learned by evidence-driven state merging",
    .options = edsm_options,
    .train = train,
    .load = load,
    AUTOMATON_MODEL_HOOKS,
};
