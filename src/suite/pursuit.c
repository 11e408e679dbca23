#include "suite/pursuit.h"

#include "suite/search.h"

/* Steps tried over all targets, counted by the world's step cost. */
constexpr double PURSUIT_WORK = 3e7;
constexpr int MOST_WIDTH = 2048;
constexpr int MOST_REMEMBERED_DISTANCES = 1 << 23;

typedef struct {
    Scout scout;
    GHashTable *distances; /* By symbol. */
} Pursuer;

typedef struct {
    const World *world;
    const Cover *cover;
    const Job *job;
    uint32_t width;
    const void *start;
    Finding *findings;
    Pursuer *pursuers; /* One a thread. */
} Pursuit;

static const uint32_t *distances_to(const Cover *cover, Pursuer *pursuer, const Target *target,
                                    uint32_t level)
{
    void *key = GUINT_TO_POINTER(target->symbols[level]);
    uint32_t *distances = g_hash_table_lookup(pursuer->distances, key);
    if (!distances) {
        distances =
            graph_distances_to(cover->graph, target->events[level],
                               cover->kind == COVER_EDGES ? target->symbols[level] : NO_INDEX);
        g_hash_table_insert(pursuer->distances, key, distances);
    }
    return distances;
}

/* Fills `distances`, unless a symbol of the target can never happen at all. */
static bool is_hopeless(const Pursuit *pursuit, Pursuer *pursuer, const Target *target,
                        const uint32_t **distances, Finding *finding)
{
    const Graph *graph = pursuit->cover->graph;
    if ((size_t)g_hash_table_size(pursuer->distances) * graph->vertices->len >
        MOST_REMEMBERED_DISTANCES)
        g_hash_table_remove_all(pursuer->distances);
    for (uint32_t level = 0; level < pursuit->cover->strength; level++) {
        Event event = target->events[level];
        distances[level] = distances_to(pursuit->cover, pursuer, target, level);
        bool cut_off = distances[level][graph->start] == NO_INDEX;
        if (cut_off ||
            (pursuit->world->trained && pursuit->world->model_events[event] == NO_EVENT)) {
            finding->kind = cut_off ? FINDING_CUT_OFF : FINDING_UNSEEN;
            finding->obstacle.event = event;
            return finding->proved = true;
        }
    }
    return false;
}

static void pursue_target(void *context, size_t index, int worker)
{
    const Pursuit *pursuit = context;
    Pursuer *pursuer = &pursuit->pursuers[worker];
    Finding *finding = &pursuit->findings[index];
    Target target = cover_target(pursuit->cover, finding->target);
    const uint32_t *distances[MAX_STRENGTH];
    if (job_should_stop(pursuit->job) || is_hopeless(pursuit, pursuer, &target, distances, finding))
        return;
    Scout *scout = &pursuer->scout;
    scout->aim.only = &target;
    scout->obstacle = (Obstacle){};
    scout->random = random_new(pursuit->job->seed, finding->target);
    g_autoptr(GArray) stems = stems_start(&scout->aim);
    g_autoptr(GArray) path = path_new();
    Spot start = {0, pursuit->cover->graph->start, pursuit->start, stems_in(stems)};
    SearchScope scope = {pursuit->width, distances};
    if (search_onward(scout, &start, &scope, path)) {
        finding->kind = FINDING_REACHED;
        finding->opening = g_steal_pointer(&path);
    } else {
        finding->kind = scout->obstacle.votes ? FINDING_REFUSED : FINDING_TOO_LONG;
        finding->obstacle = scout->obstacle;
        finding->proved = !scope.narrowed;
    }
    scout->aim.only = nullptr;
}

static uint32_t pursuit_width(const World *world, size_t target_count)
{
    if (!world->trained)
        return UNLIMITED_WIDTH;
    double work = (double)target_count * world->length * world_branching(world) * world->step_cost;
    return (uint32_t)CLAMP(PURSUIT_WORK / work, 1, MOST_WIDTH);
}

static void clear_finding(void *finding)
{
    g_clear_pointer(&((Finding *)finding)->opening, g_array_unref);
}

GArray *pursue_targets(const World *world, const Cover *cover, float caution, const Job *job)
{
    g_autoptr(GArray) targets = cover_list_open(cover);
    GArray *findings = g_array_sized_new(false, false, sizeof(Finding), targets->len);
    g_array_set_clear_func(findings, clear_finding);
    for (uint32_t index = 0; index < targets->len; index++)
        g_array_append_vals(
            findings, &(Finding){g_array_index(targets, uint32_t, index), FINDING_STOPPED}, 1);
    g_autofree void *start = world_start(world);
    g_autofree Pursuer *pursuers = g_new(Pursuer, job->threads);
    for (int worker = 0; worker < job->threads; worker++)
        pursuers[worker] = (Pursuer){scout_new(world, cover, caution, (Random){}),
                                     g_hash_table_new_full(nullptr, nullptr, nullptr, g_free)};
    Pursuit pursuit = {.world = world,
                       .cover = cover,
                       .job = job,
                       .width = pursuit_width(world, MAX(targets->len, 1)),
                       .start = start,
                       .findings = (Finding *)findings->data,
                       .pursuers = pursuers};
    parallel_for(job->threads, findings->len, pursue_target, &pursuit);
    for (int worker = 0; worker < job->threads; worker++) {
        scout_clear(&pursuers[worker].scout);
        g_hash_table_unref(pursuers[worker].distances);
    }
    return findings;
}

static char *refusal_reason(const Obstacle *obstacle, const World *world)
{
    const GArray *rules = world->trained->explanation->rules;
    const char *event = alphabet_word(world->graph->alphabet, obstacle->event);
    Judgement judgement = obstacle->judgement;
    if (judgement.verdict == WHYSEQ_PASS)
        return g_strdup_printf("%s is riskier there than --risk allows", event);
    if (judgement.rule != NO_RULE && (uint32_t)judgement.rule < rules->len)
        return g_strdup(g_array_index(rules, RuleSummary, judgement.rule).sentence);
    return g_strdup_printf("the model predicts that %s %s there", event,
                           judgement.verdict == WHYSEQ_FAIL ? "fails" : "is blocked");
}

static char *cut_off_reason(const Finding *finding, const Cover *cover)
{
    const char *left_out = nullptr;
    if (cover->kind == COVER_EDGES)
        left_out = graph_edge(cover->graph, finding->target - cover->first_target)->left_out;
    if (left_out)
        return g_strdup(left_out);
    return g_strdup_printf("no path from the start of the graph leads to %s",
                           cover->strength == 1
                               ? "it"
                               : alphabet_word(cover->graph->alphabet, finding->obstacle.event));
}

char *finding_reason(const Finding *finding, const World *world, const Cover *cover)
{
    switch (finding->kind) {
    case FINDING_REACHED:
        return g_strdup("each step on the way is allowed, but no whole test that runs was found");
    case FINDING_UNSEEN:
        return g_strdup_printf("the model never saw %s; explore it first",
                               alphabet_word(cover->graph->alphabet, finding->obstacle.event));
    case FINDING_CUT_OFF:
        return cut_off_reason(finding, cover);
    case FINDING_REFUSED:
        return refusal_reason(&finding->obstacle, world);
    case FINDING_TOO_LONG:
        return g_strdup_printf("no path of %s%u steps %s", world_is_exact(world) ? "" : "at most ",
                               world->length,
                               world->trained ? "that the model allows was found to cover it"
                                              : "through the graph covers it");
    default:
        return g_strdup("generating was stopped first");
    }
}
