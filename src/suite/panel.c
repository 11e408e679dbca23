#include "suite/panel.h"

#include <math.h>

enum {
    KIND_COUNT = 2,
    KIND_SIZE = 2,
    MOST_MEMBERS = KIND_COUNT * KIND_SIZE,
    FEWEST_RUNS = 8,
};

/* The second is quick to suspect a cause, which the two then disagree about until it is tested. */
static const char *const rule_specs[KIND_SIZE] = {"rules:effort=0.3",
                                                  "rules:effort=0.3:simplicity=0.4"};

/* A kind sits in while its loss is below this multiple of the other's. */
constexpr double NEARLY_AS_GOOD = 1.1;
/* Past this multiple it is trained again only when the runs have grown by half. */
constexpr double FAR_BEHIND = 1.3;
constexpr double LOSS_MEMORY = 0.5;

typedef struct {
    whyseq_model *trained;
    World *world;
    char *states; /* Before each step of the run in hand. */
    size_t learned_count;
    whyseq_error *error;
} Member;

struct Panel {
    const Graph *graph;
    uint32_t length;
    Recipe recipe;
    const Dataset *runs; /* While it learns. */
    size_t learned_count;
    bool judges_endings;
    unsigned member_count;
    Member members[MOST_MEMBERS]; /* Kind by kind, rules first. */
    double losses[KIND_COUNT];    /* On runs that the kind had not yet learned from. */
    unsigned seat_count;
    const Member *seats[MOST_MEMBERS]; /* The lead first. */
};

Panel *panel_new(const Graph *graph, uint32_t length, const Recipe *recipe)
{
    Panel *panel = g_new(Panel, 1);
    *panel = (Panel){graph, length, *recipe};
    return panel;
}

static void dismiss(Member *member)
{
    world_free(member->world);
    whyseq_model_free(member->trained);
    g_free(member->states);
    *member = (Member){};
}

void panel_free(Panel *panel)
{
    for (unsigned index = 0; panel && index < panel->member_count; index++)
        dismiss(&panel->members[index]);
    g_free(panel);
}

static void *state_before(const Member *member, uint32_t position)
{
    return member->states + position * member->world->state_size;
}

static Judgement consult(const Member *member, const Event *events, uint32_t position,
                         uint32_t length)
{
    const World *world = member->world;
    if (position == length)
        return world_judge_test(world, events, length);
    if (!world->stepwise)
        return (Judgement){WHYSEQ_UNKNOWN, .rule = NO_RULE};
    const void *state = state_before(member, position);
    void *next = memcpy(state_before(member, position + 1), state, world->state_size);
    world_advance(world, next, events[position]);
    return world_judge(world, state, events[position]);
}

static Outlook take_vote(const Member *const *members, unsigned count, const Event *events,
                         uint32_t position, uint32_t length)
{
    Outlook outlook = {.rule = NO_RULE};
    float lowest = 1, highest = 0;
    unsigned voters = 0;
    for (unsigned index = 0; index < count; index++) {
        Judgement judgement = consult(members[index], events, position, length);
        if (judgement.verdict == WHYSEQ_UNKNOWN)
            continue;
        bool is_bad = verdict_is_bad(judgement.verdict);
        float chance = isnan(judgement.score) ? (float)is_bad : judgement.score;
        if (voters++ == 0)
            outlook = (Outlook){.is_bad = is_bad, .rule = judgement.rule};
        lowest = MIN(lowest, chance);
        highest = MAX(highest, chance);
        outlook.chance += (chance - outlook.chance) / (float)voters;
        outlook.spread = highest - lowest;
        outlook.votes |= (unsigned)is_bad << index;
    }
    return outlook;
}

Outlook panel_judge(Panel *panel, const Event *events, uint32_t position, uint32_t length)
{
    return take_vote(panel->seats, panel->seat_count, events, position, length);
}

bool panel_would_refuse(const Panel *panel, uint32_t position, Event event)
{
    const Member *lead = panel->seats[0];
    return panel->seat_count &&
           verdict_is_bad(world_judge(lead->world, state_before(lead, position), event).verdict);
}

Stretch panel_stretch(const Panel *panel, const Run *run)
{
    uint32_t known = MIN(run->mark ? run->mark : run_available_length(run), panel->length);
    uint32_t length = 0;
    while (length < known && run->events[length] < alphabet_size(panel->graph->alphabet))
        length++;
    bool ended = panel->judges_endings && length == run->length &&
                 (run->verdict == WHYSEQ_PASS || run->verdict == WHYSEQ_FAIL);
    return (Stretch){length, length + ended};
}

/* The squared errors of one kind on the runs that came after it was trained. */
static double measure_loss(const Panel *panel, size_t kind)
{
    const Member *members[KIND_SIZE] = {&panel->members[kind * KIND_SIZE],
                                        &panel->members[kind * KIND_SIZE + 1]};
    double loss = 0;
    for (size_t index = panel->learned_count; index < panel->runs->count; index++) {
        const Run *run = &panel->runs->runs[index];
        Stretch stretch = panel_stretch(panel, run);
        for (uint32_t position = 0; position < stretch.end; position++) {
            Outlook outlook = take_vote(members, KIND_SIZE, run->events, position, stretch.length);
            loss += pow(went_wrong_at(run, stretch, position) - (double)outlook.chance, 2);
        }
    }
    return loss;
}

/* Whether the member's kind is so far behind that training it again can wait. */
static bool can_rest(const Panel *panel, size_t index)
{
    const Member *member = &panel->members[index];
    size_t kind = index / KIND_SIZE;
    return panel->losses[kind] > FAR_BEHIND * panel->losses[!kind] &&
           panel->member_count > KIND_SIZE && member->world->stepwise &&
           2 * panel->runs->count < 3 * member->learned_count;
}

static void train_member(void *context, size_t index, [[maybe_unused]] int worker)
{
    Panel *panel = context;
    Member *member = &panel->members[index];
    if (can_rest(panel, index))
        return;
    dismiss(member);
    member->learned_count = panel->runs->count;
    Job job = job_part(panel->recipe.job, 1);
    job.seed += panel->runs->count * MOST_MEMBERS + index;
    Recipe recipe = panel->recipe;
    recipe.job = &job;
    if (index < KIND_SIZE) {
        recipe.settings = g_str_equal(recipe.spec, "rules") ? recipe.settings : nullptr;
        recipe.spec = rule_specs[index];
    }
    member->trained = trained_learn(panel->runs, &recipe, &member->error);
    if (!member->trained)
        return;
    member->world = world_new(panel->graph, member->trained, panel->length, false);
    member->states =
        g_realloc_n(world_start(member->world), member->world->stepwise ? panel->length + 1 : 1,
                    member->world->state_size);
}

static void seat_kind(Panel *panel, size_t kind)
{
    for (size_t index = 0; index < KIND_SIZE; index++)
        panel->seats[panel->seat_count++] = &panel->members[kind * KIND_SIZE + index];
}

/* A learner that judges only whole runs cannot be compared step by step, so it always sits in. */
static void assign_seats(Panel *panel)
{
    if (panel->member_count == KIND_SIZE) {
        seat_kind(panel, 0);
        return;
    }
    const Member *others = &panel->members[KIND_SIZE];
    bool comparable = others[0].world->stepwise && others[1].world->stepwise;
    size_t lead = comparable && panel->losses[1] < panel->losses[0];
    seat_kind(panel, lead);
    if (!comparable || panel->losses[!lead] < NEARLY_AS_GOOD * panel->losses[lead])
        seat_kind(panel, !lead);
    panel->judges_endings |= !comparable;
}

bool panel_learn(Panel *panel, const Dataset *runs, whyseq_error **error)
{
    size_t counts[WHYSEQ_VERDICT_COUNT];
    dataset_count_verdicts(runs, counts);
    if (runs->count - counts[WHYSEQ_UNKNOWN] < FEWEST_RUNS)
        return true;
    panel->runs = runs;
    panel->judges_endings |= counts[WHYSEQ_FAIL] > 0;
    for (size_t kind = 0; kind < panel->member_count / KIND_SIZE; kind++)
        panel->losses[kind] = LOSS_MEMORY * panel->losses[kind] + measure_loss(panel, kind);
    panel->seat_count = 0;
    panel->learned_count = runs->count;
    panel->member_count = g_str_equal(panel->recipe.spec, "rules") ? KIND_SIZE : MOST_MEMBERS;
    parallel_for(panel->recipe.job->threads, panel->member_count, train_member, panel);
    bool trained = true;
    for (unsigned index = 0; index < panel->member_count; index++)
        if (panel->members[index].error)
            trained = fail_with(error, panel->members[index].error);
    if (trained)
        assign_seats(panel);
    return trained;
}

bool panel_judges_endings(const Panel *panel)
{
    return panel->judges_endings;
}

uint32_t panel_step_cost(const Panel *panel)
{
    uint32_t cost = 1;
    for (unsigned index = 0; index < panel->seat_count; index++) {
        const World *world = panel->seats[index]->world;
        cost += world->stepwise ? world->step_cost : world->step_cost / world->length;
    }
    return cost;
}
