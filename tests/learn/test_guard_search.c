/* The bit-sliced scorer, against counting a step at a time. */
#include "learn/rules/search/assemble.h"
#include "learn/rules/search/finish.h"
#include "learn/rules/search/trials.h"
#include "support/fixtures.h"

/* The guard set's own guards are in the order of the draft's rules. */
static Tally slow_tally(const GuardSet *set, const Dataset *runs, Event event)
{
    Tally tally = {};
    const Guard *first = set->guards;
    while (first < set->guards + set->guard_count && first->event != event)
        first++;
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++) {
        uint8_t values[MAX_REGISTERS];
        guard_set_start(set, values);
        for (uint32_t step = 0; step < run_tried_length(run); step++) {
            if (run->events[step] == event) {
                const Guard *guard = guard_set_match(set, values, event);
                tally.tried[guard ? guard - first : MAX_RULES]++;
                tally.blocked[guard ? guard - first : MAX_RULES] += step + 1 == run->mark;
            }
            guard_set_advance(set, values, run->events[step]);
        }
    }
    return tally;
}

static void assert_tallies_true(const Scorer *scorer, const Focus *focus, const Dataset *runs)
{
    Assembly *assembly = assembly_new(focus->event_count);
    assembly_add(assembly, focus, &scorer->draft);
    g_autoptr(GuardSet) set = assembly_finish(assembly);
    FOR_EACH_MEMBER(event, focus->guarded)
    {
        Tally slow = slow_tally(set, runs, event);
        g_assert_cmpmem(&scorer->guards[event].tally, sizeof slow, &slow, sizeof slow);
    }
}

/* Every trial is kept and rules cost little, so that drafts grow intricate. */
static void test_tallies(void)
{
    g_autofree char *text = nullptr;
    g_assert_true(g_file_get_contents(WHYSEQ_SOURCE_DIR "/examples/gui/todomvc.long.txt", &text,
                                      nullptr, nullptr));
    g_autoptr(Dataset) runs = runs_from_text(text);
    g_autoptr(Cases) cases = cases_collect(runs, nullptr);
    g_autoptr(GArray) focuses = focuses_choose(cases);
    const Focus *focus = &g_array_index(focuses, Focus, 0);
    g_autoptr(Scorer) scorer = scorer_new(cases, focus, 0.4);
    g_autofree Draft *donor = g_new0(Draft, 1);
    Random random = random_new(1, 0);
    Members conditions = 0;
    for (unsigned round = 0; round < 25; round++) {
        FOR_EACH_MEMBER(event, focus->guarded)
        run_trial(scorer, event, &(Donors){donor, 1}, &random);
        FOR_EACH_MEMBER(index, scorer->draft.used)
        conditions |= register_sources(&scorer->draft.registers[index]);
        if (round % 5 == 0)
            *donor = scorer->draft;
        else if (round % 5 == 4)
            finish_draft(scorer);
        assert_tallies_true(scorer, focus, runs);
    }
    g_assert_cmpuint(conditions, !=, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/guard_search/tallies", test_tallies);
    return g_test_run();
}
