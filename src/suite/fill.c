#include "suite/fill.h"

#include "suite/credit.h"
#include "suite/draft.h"
#include "suite/pursuit.h"

/* Small suites can afford to keep the best of several drafts of each test. */
constexpr double DRAFT_WORK = 4e6;
constexpr int MOST_DRAFTS = 32;
constexpr int MOST_DEAD_ENDS = 1000;

/* What safe steps can cover is covered first, so that the doubtful steps end up in few tests. */
static const float cautions[] = {0.02F, 0.15F};

typedef struct {
    const Generation *generation;
    Scout scout;
    unsigned drafts;
    size_t target_count;
    whyseq_error *error;
} Filling;

static unsigned count_drafts(const World *world, const Cover *cover)
{
    double work = (double)cover_open_count(cover) * world->graph->arcs->len;
    if (world->trained)
        work *= world->step_cost;
    return (unsigned)CLAMP(DRAFT_WORK / (work + 1), 1, MOST_DRAFTS);
}

/* Adds the best draft. False if none covers anything. */
static bool add_test(Filling *filling, const GArray *opening)
{
    const Generation *generation = filling->generation;
    Cover *cover = generation->cover;
    size_t open = cover_open_count(cover), best_gain = 0;
    if (!open || filling->error || job_should_stop(generation->job))
        return false;
    job_progress(generation->job, "covering", 1 - (double)open / (double)filling->target_count);
    g_autoptr(GArray) best = nullptr;
    for (unsigned attempt = 0; attempt < filling->drafts; attempt++) {
        size_t gain;
        g_autoptr(GArray) path = draft_test(&filling->scout, cover, opening, &gain);
        if (gain > best_gain || (gain && gain == best_gain && path->len < best->len)) {
            g_clear_pointer(&best, g_array_unref);
            best = g_steal_pointer(&path);
            best_gain = gain;
        }
        if (!best && !world_is_exact(generation->world))
            break;
    }
    if (!best)
        return false;
    generation->suite->coverage.covered += credit_path(cover, best);
    return suite_add_test(generation->suite, best, nullptr, &filling->error);
}

static void add_greedy_tests(Filling *filling)
{
    while (add_test(filling, nullptr))
        continue;
}

/* Gives up the targets that are still open, or only those that the pursuit did not reach. */
static void give_up(const Generation *generation, const GArray *findings, bool reached_too)
{
    for (uint32_t index = 0; index < findings->len; index++) {
        Finding finding = g_array_index(findings, Finding, index);
        if (!generation->cover->open[finding.target] || (finding.opening && !reached_too))
            continue;
        if (finding.opening && job_was_stopped(generation->job))
            finding.kind = FINDING_STOPPED;
        g_autofree char *reason = finding_reason(&finding, generation->world, generation->cover);
        suite_give_up(generation->suite, generation->cover, finding.target, reason, finding.proved);
    }
}

static void fill_with_caution(Filling *filling, float caution, bool is_last)
{
    const Generation *generation = filling->generation;
    filling->scout.caution = caution;
    add_greedy_tests(filling);
    g_autoptr(GArray) findings =
        pursue_targets(generation->world, generation->cover, caution, generation->job);
    if (is_last) {
        /* Unreachable targets lure greedy steps away from the rest. */
        give_up(generation, findings, false);
        add_greedy_tests(filling);
    }
    for (uint32_t index = 0; index < findings->len; index++) {
        const Finding *finding = &g_array_index(findings, Finding, index);
        if (finding->opening && generation->cover->open[finding->target])
            add_test(filling, finding->opening);
    }
    if (is_last)
        give_up(generation, findings, true);
}

bool fill_cover(const Generation *generation, whyseq_error **error)
{
    const World *world = generation->world;
    Filling filling = {generation,
                       scout_new(world, generation->cover, 1, random_new(generation->job->seed, 0)),
                       count_drafts(world, generation->cover), cover_open_count(generation->cover)};
    for (size_t index = 0; index < G_N_ELEMENTS(cautions); index++)
        if (world->stepwise && cautions[index] < generation->risk)
            fill_with_caution(&filling, cautions[index], false);
    fill_with_caution(&filling, generation->risk, true);
    scout_clear(&filling.scout);
    return !filling.error || fail_with(error, filling.error);
}

bool fill_random(const Generation *generation, uint32_t test_count, whyseq_error **error)
{
    Suite *suite = generation->suite;
    g_auto(Scout) scout = scout_new(generation->world, generation->cover, generation->risk,
                                    random_new(generation->job->seed, 0));
    unsigned dead_ends = 0;
    while (suite->tests->count < test_count && !job_should_stop(generation->job)) {
        size_t gain;
        g_autoptr(GArray) path = draft_test(&scout, generation->cover, nullptr, &gain);
        dead_ends = path ? 0 : dead_ends + 1;
        if (dead_ends == MOST_DEAD_ENDS)
            return fail(error, WHYSEQ_ERROR_INPUT,
                        "%d random walks in a row were stuck before step %u; lower --length",
                        MOST_DEAD_ENDS, generation->world->length);
        if (path && !suite_add_test(suite, path, nullptr, error))
            return false;
    }
    return true;
}
