#include "learn/rules/search/scorer.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

/* The loss, in nats, that chance alone may show in part of the cases. */
constexpr int SLACK = 2;

Scorer *scorer_new(const Cases *cases, const Focus *focus, double price_scale)
{
    Scorer *scorer = g_new0(Scorer, 1);
    scorer->events = ALL_MEMBERS >> (FOCUS_EVENTS - focus->event_count);
    scorer->guarded = focus->guarded;
    size_t most_tries = 0;
    FOR_EACH_MEMBER (event, focus->guarded) {
        ScoredGuard *guard = &scorer->guards[event];
        guard->slices = slices_new(cases, focus, event);
        guard->slice_tallies = g_new0(Tally, guard->slices->len);
        size_t tries = 0;
        for (unsigned index = 0; index < guard->slices->len; index++)
            tries += g_array_index(guard->slices, Slice, index).tried_count;
        most_tries = MAX(most_tries, tries);
    }
    prices_init(&scorer->prices, cases->event_count, most_tries, price_scale);
    scorer->tallying.draft = &scorer->draft;
    scorer->tallying.scratch = bits_new((size_t)OPERATION_COUNT * cases->longest);
    scorer_settle(scorer);
    return scorer;
}

void scorer_free(Scorer *scorer)
{
    if (!scorer)
        return;
    FOR_EACH_MEMBER (event, scorer->guarded) {
        g_array_unref(scorer->guards[event].slices);
        g_free(scorer->guards[event].slice_tallies);
    }
    prices_clear(&scorer->prices);
    g_aligned_free(scorer->tallying.scratch);
    g_free(scorer);
}

static uint64_t stamp_test(const Scorer *scorer, uint64_t stamp, Test test)
{
    uint64_t source = test.index < PREVIOUS ? scorer->tallying.stamps[test.index] : test.index;
    return mix_bits(stamp ^ source) + 2 * test.level + test.below;
}

/* A stamp hashes the register and those that it reads. `done` holds those already stamped. */
static void stamp_register(Scorer *scorer, unsigned index, Members *done)
{
    if (*done & only(index))
        return;
    *done |= only(index);
    const DraftRegister *target = &scorer->draft.registers[index];
    FOR_EACH_MEMBER (source, register_sources(target))
        stamp_register(scorer, source, done);
    uint64_t stamp = target->top << 16 | target->start << 8 | target->usual;
    FOR_EACH_MEMBER (event, target->events) {
        const Effect *effect = &target->effects[event];
        stamp = mix_bits(stamp) + (event << 16 | effect->operation << 8 | effect->otherwise);
        if (effect_is_conditional(effect))
            stamp = stamp_test(scorer, stamp, effect->condition);
    }
    scorer->tallying.stamps[index] = mix_bits(stamp);
}

static uint64_t stamp_guard(const Scorer *scorer, const DraftGuard *guard)
{
    uint64_t stamp = 1;
    for (const DraftRule *rule = guard->rules; rule < guard->rules + guard->rule_count; rule++) {
        stamp = mix_bits(stamp);
        for (unsigned test = 0; test < rule->test_count; test++)
            stamp = stamp_test(scorer, stamp, rule->tests[test]);
    }
    return stamp;
}

static void replace_part(Tally *total, const Tally *before, const Tally *after)
{
    for (unsigned rule = 0; rule <= MAX_RULES; rule++) {
        total->tried[rule] += after->tried[rule] - before->tried[rule];
        total->blocked[rule] += after->blocked[rule] - before->blocked[rule];
    }
}

static void settle_guard(Scorer *scorer, unsigned event)
{
    ScoredGuard *scored = &scorer->guards[event];
    const DraftGuard *guard = &scorer->draft.guards[event];
    uint64_t stamp = stamp_guard(scorer, guard);
    if (stamp == scored->stamp)
        return;
    scored->stamp = stamp;
    for (unsigned index = 0; index < scored->slices->len; index++) {
        Tally tally;
        slice_tally(&g_array_index(scored->slices, Slice, index), guard, &scorer->tallying, &tally);
        replace_part(&scored->tally, &scored->slice_tallies[index], &tally);
        scored->slice_tallies[index] = tally;
    }
    scored->price = guard_price(&scorer->prices, guard);
    scored->outcome_price = tally_price(&scorer->prices, &scored->tally);
}

double scorer_settle(Scorer *scorer)
{
    scorer->total = 0;
    Members stamped = 0;
    FOR_EACH_MEMBER (index, scorer->draft.used) {
        stamp_register(scorer, index, &stamped);
        scorer->total += scorer->register_prices[index] =
            register_price(&scorer->prices, &scorer->draft.registers[index]);
    }
    FOR_EACH_MEMBER (event, scorer->guarded) {
        settle_guard(scorer, event);
        scorer->total += scorer->guards[event].price + scorer->guards[event].outcome_price;
    }
    scorer->tallying.work += 100 * __builtin_popcountll(scorer->draft.used) + 200;
    return scorer->total;
}

Reach scorer_reach(const Scorer *scorer, unsigned index)
{
    Members registers = draft_downstream(&scorer->draft, index);
    return (Reach){index, registers, draft_readers(&scorer->draft, scorer->guarded, registers)};
}

/* Recounts the slices that hold any of `events`. Most edits do harm that the first slices show, so
 * it stops at a loss of `slack` and a small share of what the other slices could still gain. */
static double outcome_gain(Scorer *scorer, Members guards, Members events, double price_gain,
                           double slack)
{
    double at_stake = 0, gain = 0;
    FOR_EACH_MEMBER (event, guards)
        at_stake += scorer->guards[event].outcome_price;
    if (at_stake + price_gain <= 0)
        return -INFINITY;
    slack += fmax(price_gain, 0);
    FOR_EACH_MEMBER (event, guards) {
        const ScoredGuard *scored = &scorer->guards[event];
        Tally total = scored->tally, tally;
        double guard_gain = 0;
        for (unsigned index = 0; index < scored->slices->len; index++) {
            Slice *slice = &g_array_index(scored->slices, Slice, index);
            at_stake -= scored->outcome_price / scored->slices->len;
            if (events != ALL_MEMBERS && !(slice->present & events))
                continue;
            slice_tally(slice, &scorer->draft.guards[event], &scorer->tallying, &tally);
            replace_part(&total, &scored->slice_tallies[index], &tally);
            guard_gain = scored->outcome_price - tally_price(&scorer->prices, &total);
            if (gain + guard_gain + slack + 0.02 * at_stake < 0)
                return -INFINITY;
        }
        gain += guard_gain;
    }
    return gain + price_gain;
}

double scorer_register_gain(Scorer *scorer, const Reach *reach, Members events)
{
    uint64_t settled[DRAFT_REGISTERS], *stamps = scorer->tallying.stamps;
    FOR_EACH_MEMBER (index, reach->registers) {
        settled[index] = stamps[index];
        stamps[index] = ++scorer->last_stamp;
    }
    double price_gain = scorer->register_prices[reach->index] -
                        register_price(&scorer->prices, &scorer->draft.registers[reach->index]);
    double gain = outcome_gain(scorer, reach->guards, events, price_gain, SLACK);
    FOR_EACH_MEMBER (index, reach->registers)
        stamps[index] = settled[index];
    scorer->tallying.work += 30;
    return gain;
}

double scorer_guard_gain(Scorer *scorer, unsigned event, GuardEdit edit)
{
    double price_gain =
        scorer->guards[event].price - guard_price(&scorer->prices, &scorer->draft.guards[event]);
    scorer->tallying.work += 30;
    return outcome_gain(scorer, only(event), ALL_MEMBERS, price_gain,
                        edit == RULES_IN_PLACE ? SLACK : INFINITY);
}
