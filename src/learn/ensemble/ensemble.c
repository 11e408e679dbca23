/* The `ensemble` learner: members trained side by side, and combined as validation says. */
#include <string.h>

#include "learn/ensemble/combination.h"
#include "learn/ensemble/members.h"
#include "model/spec.h"

extern const Learner ensemble_learner;

#define USUAL_MEMBERS "svm,svm:tune=false,net"

typedef struct {
    const char *members;
    int combiner;
    bool by_score;
} Options;

static const whyseq_option options_table[] = {
    {"members", WHYSEQ_OPTION_TEXT, "LEARNER,...", USUAL_MEMBERS,
     "Any learners, each with its own settings after colons", offsetof(Options, members)},
    {"combine", WHYSEQ_OPTION_CHOICE, COMBINER_NAMES, "weighted", "How the members are combined",
     offsetof(Options, combiner)},
    {"scores", WHYSEQ_OPTION_FLAG, nullptr, "true",
     "Whether weighted adds scores; if not, it adds votes as the thesis does",
     offsetof(Options, by_score)},
    {},
};

typedef struct {
    Model model;
    Combination combination;
    Model *members[MOST_MEMBERS];
    size_t quoted; /* The member whose rules are the ensemble's, or MOST_MEMBERS. */
} Ensemble;

static Ensemble *ensemble_new(const Alphabet *alphabet)
{
    Ensemble *ensemble = g_new0(Ensemble, 1);
    ensemble->model = (Model){&ensemble_learner, alphabet};
    return ensemble;
}

static void free_ensemble(Model *model)
{
    Ensemble *ensemble = (Ensemble *)model;
    for (size_t member = 0; member < MOST_MEMBERS; member++)
        model_free(ensemble->members[member]);
    g_free(ensemble);
}

/* Under `max` only the leader has a say. */
static bool has_say(const Combination *combination, size_t member)
{
    return combination->combiner != COMBINE_MAX || member == combination_leader(combination);
}

static void choose_quoted(Ensemble *ensemble)
{
    ensemble->quoted = MOST_MEMBERS;
    for (size_t member = ensemble->combination.count; member-- > 0;) {
        g_autoptr(Explanation) explanation = model_explain(ensemble->members[member]);
        if (explanation->rules->len && has_say(&ensemble->combination, member))
            ensemble->quoted = member;
    }
}

static bool check_members(char **specs, Catalog catalog, whyseq_error **error)
{
    if (!specs[0] || g_strv_length(specs) > MOST_MEMBERS)
        return fail(error, WHYSEQ_ERROR_USAGE,
                    "ensemble.members must name from 1 to %d learners, such as " USUAL_MEMBERS,
                    MOST_MEMBERS);
    for (; *specs; specs++)
        if (!spec_learner(g_strstrip(*specs), catalog, error))
            return fail_within(error, "ensemble.members: ");
    return true;
}

static bool fit(Ensemble *ensemble, char **specs, const Training *training, whyseq_error **error)
{
    Combination *combination = &ensemble->combination;
    const Dataset *runs = training->runs;
    g_autofree Judgement *held_out = g_new0(Judgement, combination->count * runs->count + 1);
    /* An ensemble among the members would otherwise inherit this list, and so itself. */
    g_autoptr(whyseq_settings) settings = settings_copy(training->settings);
    whyseq_settings_set(settings, "ensemble.members", USUAL_MEMBERS);
    Training shared = *training;
    shared.settings = settings;
    shared.held_out = held_out;
    if (!members_train(specs, &shared, ensemble->members, error))
        return false;
    Votes votes = {held_out, runs->count};
    combination_fit(combination, runs->runs, votes);
    choose_quoted(ensemble);
    for (size_t run = 0; training->held_out && run < runs->count; run++)
        if (combination_can_judge(combination, votes, run))
            training->held_out[run] = combination_judge(combination, votes, run, ensemble->quoted);
    return true;
}

static Model *train(const Training *training, whyseq_error **error)
{
    Options options;
    if (!training_options(training, &ensemble_learner, &options, error))
        return nullptr;
    g_auto(GStrv) specs = g_strsplit(options.members, ",", 0);
    if (!check_members(specs, training->catalog, error))
        return nullptr;
    Ensemble *ensemble = ensemble_new(training->runs->alphabet);
    g_autoptr(Model) model = &ensemble->model;
    ensemble->combination = (Combination){options.combiner, options.by_score, g_strv_length(specs),
                                          .bad_verdict = dataset_bad_verdict(training->runs)};
    return fit(ensemble, specs, training, error) ? g_steal_pointer(&model) : nullptr;
}

static void predict(const Model *model, const Run *runs, size_t count, Judgement *judgements)
{
    const Ensemble *ensemble = (const Ensemble *)model;
    const Combination *combination = &ensemble->combination;
    g_autofree Judgement *votes = g_new(Judgement, combination->count * count + 1);
    for (size_t member = 0; member < combination->count; member++)
        if (has_say(combination, member))
            model_predict(ensemble->members[member], runs, count, 1, votes + member * count);
    for (size_t run = 0; run < count; run++)
        judgements[run] =
            combination_judge(combination, (Votes){votes, count}, run, ensemble->quoted);
}

static json_t *save(const Model *model)
{
    const Ensemble *ensemble = (const Ensemble *)model;
    const Combination *combination = &ensemble->combination;
    json_t *members = json_array();
    for (size_t member = 0; member < combination->count; member++)
        json_array_append_new(members, model_save(ensemble->members[member]));
    return json_pack("{si si si sf so so}", "combiner", (int)combination->combiner, "scores",
                     (int)combination->by_score, "verdict", (int)combination->bad_verdict,
                     "threshold", combination->threshold, "weights",
                     json_from_floats(combination->weights, combination->count), "members",
                     members);
}

static bool load_combination(const json_t *json, Combination *combination, whyseq_error **error)
{
    size_t count = json_array_size(json_object_get(json, "members"));
    int64_t combiner, by_score, verdict;
    if (count == 0 || count > MOST_MEMBERS)
        return fail_field(error, "members");
    g_autofree float *weights = field_floats(json, "weights", count, error);
    if (!weights || !field_integer(json, "combiner", 0, COMBINE_PRODUCT, &combiner, error) ||
        !field_integer(json, "scores", 0, 1, &by_score, error) ||
        !field_integer(json, "verdict", WHYSEQ_FAIL, WHYSEQ_BLOCKED, &verdict, error))
        return false;
    *combination = (Combination){combiner, by_score, count, .bad_verdict = verdict};
    memcpy(combination->weights, weights, count * sizeof *weights);
    return field_real(json, "threshold", &combination->threshold, error);
}

static Model *load(const json_t *json, const Loading *loading, whyseq_error **error)
{
    Ensemble *ensemble = ensemble_new(loading->alphabet);
    g_autoptr(Model) model = &ensemble->model;
    if (!load_combination(json, &ensemble->combination, error))
        return nullptr;
    for (size_t member = 0; member < ensemble->combination.count; member++) {
        const json_t *saved = json_array_get(json_object_get(json, "members"), member);
        ensemble->members[member] = model_load(saved, loading, error);
        if (!ensemble->members[member])
            return nullptr;
    }
    choose_quoted(ensemble);
    return g_steal_pointer(&model);
}

static void explain(const Model *model, Explanation *explanation)
{
    const Ensemble *ensemble = (const Ensemble *)model;
    const Combination *combination = &ensemble->combination;
    g_auto(GStrv) combiners = g_strsplit(COMBINER_NAMES, "|", 0);
    explanation_add_note(explanation, "An ensemble of %zu, combined by %s", combination->count,
                         combiners[combination->combiner]);
    for (size_t member = 0; member < combination->count; member++) {
        g_autoptr(Explanation) own = model_explain(ensemble->members[member]);
        for (size_t rule = 0; member == ensemble->quoted && rule < own->rules->len; rule++)
            explanation_add_rule(explanation, &g_array_index(own->rules, RuleSummary, rule));
        explanation_add_note(explanation, "Member %zu, %s, has %.0f%% of the validation weight%s%s",
                             member + 1, ensemble->members[member]->learner->name,
                             100.0 * combination->weights[member], own->notes->len ? ". " : "",
                             own->notes->len ? (char *)own->notes->pdata[0] : "");
    }
}

static const Model *readable_part(const Model *model)
{
    const Ensemble *ensemble = (const Ensemble *)model;
    return ensemble->quoted < MOST_MEMBERS ? ensemble->members[ensemble->quoted] : nullptr;
}

const Learner ensemble_learner = {
    .name = "ensemble",
    .summary = "Several learners side by side, combined by max, sum, weighted or product",
    .options = options_table,
    .train = train,
    .free = free_ensemble,
    .save = save,
    .load = load,
    .predict = predict,
    .explain = explain,
    .readable_part = readable_part,
};
