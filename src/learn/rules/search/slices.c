#include "learn/rules/search/slices.h"

#include <string.h>

#include "base/compare.h"
#include "base/vector.h"

Bits *bits_new(size_t count)
{
    return g_aligned_alloc0(count, sizeof(Bits), sizeof(Bits));
}

static void set_bit(Bits *bits, unsigned lane)
{
    (*bits)[lane / 64] |= (uint64_t)1 << lane % 64;
}

/* `places` gives each event's number in the focus, from 1. */
static void add_case(Slice *slice, const Cases *cases, const Case *item, unsigned lane,
                     const uint8_t *places)
{
    Event guarded = item->events[item->length - 1];
    uint32_t length = case_length(cases, item);
    /* Just after a cut the past is wrong, so those tries are not counted. */
    uint32_t doubtful = length < item->length ? length / 4 : 0;
    for (uint32_t step = 0; step < length; step++) {
        Event event = case_event(cases, item, step);
        if (!places[event])
            continue;
        unsigned place = places[event] - 1;
        slice->present |= only(place);
        set_bit(&slice->occurs[place * (slice->depth + 1) + 1 + step], lane);
        if (event == guarded && (step < length / 2 || step >= length / 2 + doubtful)) {
            set_bit(&slice->tried[step], lane);
            slice->tried_count++;
        }
    }
    if (item->blocked) {
        set_bit(&slice->blocked[length - 1], lane);
        slice->blocked_count++;
    }
}

static void slice_clear(void *item)
{
    Slice *slice = item;
    g_aligned_free(slice->occurs);
    for (unsigned index = 0; index < DRAFT_REGISTERS; index++)
        g_aligned_free(slice->traces[index].rows);
}

static int longest_first(const void *left_item, const void *right_item)
{
    const Case *left = left_item, *right = right_item;
    return COMPARE(right->length, left->length);
}

GArray *slices_new(const Cases *cases, const Focus *focus, unsigned guarded)
{
    g_autofree uint8_t *places = g_new0(uint8_t, cases->event_count);
    for (unsigned place = 0; place < focus->event_count; place++)
        places[focus->events[place]] = place + 1;
    g_autoptr(GArray) sorted = g_array_copy(cases->by_event[focus->events[guarded]]);
    g_array_sort(sorted, longest_first);
    GArray *slices = g_array_new(false, false, sizeof(Slice));
    g_array_set_clear_func(slices, slice_clear);
    for (unsigned first = 0; first < sorted->len; first += SLICE_CASES) {
        const Case *items = &g_array_index(sorted, Case, first);
        Slice slice = {.depth = case_length(cases, items)};
        size_t event_rows = (size_t)focus->event_count * (slice.depth + 1);
        slice.occurs = bits_new(event_rows + 2 * slice.depth);
        slice.tried = slice.occurs + event_rows;
        slice.blocked = slice.tried + slice.depth;
        for (unsigned lane = 0; lane < MIN(SLICE_CASES, sorted->len - first); lane++)
            add_case(&slice, cases, &items[lane], lane, places);
        g_array_append_val(slices, slice);
    }
    return slices;
}

/* Where the register has reached the test's level, before each step. */
ALWAYS_INLINE const Bits *test_row(const Slice *slice, Test test)
{
    if (test.index >= PREVIOUS)
        return slice->occurs + (size_t)(test.index - PREVIOUS) * (slice->depth + 1);
    return slice->traces[test.index].rows + (size_t)(test.level - 1) * slice->depth;
}

/* Fills `applied`: for each step, where each operation applies to the register. */
ALWAYS_INLINE void find_operations(const Slice *slice, const DraftRegister *target,
                                   Bits (*applied)[OPERATION_COUNT])
{
    uint32_t steps = slice->depth - 1;
    unsigned usual = target->usual;
    for (uint32_t step = 0; step < steps; step++) {
        for (unsigned operation = 0; operation < OPERATION_COUNT; operation++)
            applied[step][operation] = (Bits){};
        applied[step][usual] = ~(Bits){};
    }
    FOR_EACH_MEMBER (event, target->events & slice->present) {
        Effect effect = target->effects[event];
        const Bits *occurs = slice->occurs + event * (slice->depth + 1) + 1;
        for (uint32_t step = 0; step < steps; step++) {
            applied[step][usual] ^= occurs[step];
            applied[step][effect.otherwise] ^= occurs[step];
        }
        if (!effect_is_conditional(&effect))
            continue;
        const Bits *holds = test_row(slice, effect.condition);
        for (uint32_t step = 0; step < steps; step++) {
            applied[step][effect.otherwise] ^= occurs[step] & holds[step];
            applied[step][effect.operation] ^= occurs[step] & holds[step];
        }
    }
}

VECTORISED static void simulate(const Slice *slice, const DraftRegister *target, Bits *scratch,
                                Bits *rows)
{
    Bits(*applied)[OPERATION_COUNT] = (void *)scratch;
    find_operations(slice, target, applied);
    size_t depth = slice->depth;
    unsigned top = target->top, start = target->start;
    for (unsigned level = 0; level < top; level++)
        rows[level * depth] = level < start ? ~(Bits){} : (Bits){};
    for (size_t step = 0; step + 1 < depth; step++) {
        const Bits *where = applied[step];
        Bits keep = where[OPERATION_KEEP], raise = where[OPERATION_RAISE];
        Bits lower = where[OPERATION_LOWER], reset = where[OPERATION_RESET];
        Bits beneath = ~(Bits){}, here = rows[step];
        Bits set = where[OPERATION_SET] | (where[OPERATION_TOGGLE] & ~here);
        for (unsigned level = 0; level < top; level++) {
            Bits above = level + 1 < top ? rows[(level + 1) * depth + step] : (Bits){};
            rows[level * depth + step + 1] = (here & keep) | (beneath & raise) | (above & lower) |
                                             (level < start ? set | reset : set);
            beneath = here;
            here = above;
        }
    }
}

static void update_trace(Slice *slice, unsigned index, Tallying *tallying)
{
    Trace *trace = &slice->traces[index];
    if (trace->stamp == tallying->stamps[index])
        return;
    const DraftRegister *target = &tallying->draft->registers[index];
    FOR_EACH_MEMBER (source, register_sources(target))
        update_trace(slice, source, tallying);
    if (trace->levels < target->top) {
        g_aligned_free(trace->rows);
        trace->levels = target->top;
        trace->rows = bits_new((size_t)trace->levels * slice->depth);
    }
    simulate(slice, target, tallying->scratch, trace->rows);
    trace->stamp = tallying->stamps[index];
    tallying->work += (slice->depth + 2) * (4 + target->top + __builtin_popcountll(target->events));
}

ALWAYS_INLINE int32_t count_bits(const Bits *bits)
{
    int32_t count = 0;
    for (unsigned word = 0; word < SLICE_CASES / 64; word++)
        count += __builtin_popcountll((*bits)[word]);
    return count;
}

VECTORISED static void count_matches(const Slice *slice, const DraftGuard *guard, Bits *unmatched,
                                     Tally *tally)
{
    *tally =
        (Tally){.tried[MAX_RULES] = slice->tried_count, .blocked[MAX_RULES] = slice->blocked_count};
    const Bits *open = slice->tried;
    for (unsigned index = 0; index < guard->rule_count; index++, open = unmatched) {
        const DraftRule *rule = &guard->rules[index];
        const Bits *rows[MAX_TESTS];
        Bits flips[MAX_TESTS];
        for (unsigned place = 0; place < MAX_TESTS; place++) {
            Test test = rule->tests[place < rule->test_count ? place : 0];
            rows[place] = test_row(slice, test);
            flips[place] = (Bits){} - (uint64_t)test.below;
        }
        Bits blocked = {}; /* A case has at most one blocked step, so the steps can be merged. */
        int32_t tried = 0;
        for (uint32_t step = 0; step < slice->depth; step++) {
            Bits matched = open[step];
            for (unsigned place = 0; place < MAX_TESTS; place++)
                matched &= rows[place][step] ^ flips[place];
            unmatched[step] = open[step] ^ matched;
            blocked |= matched & slice->blocked[step];
            tried += count_bits(&matched);
        }
        tally->tried[MAX_RULES] -= tally->tried[index] = tried;
        tally->blocked[MAX_RULES] -= tally->blocked[index] = count_bits(&blocked);
    }
}

void slice_tally(Slice *slice, const DraftGuard *guard, Tallying *tallying, Tally *tally)
{
    FOR_EACH_MEMBER (source, guard_sources(guard))
        update_trace(slice, source, tallying);
    count_matches(slice, guard, tallying->scratch, tally);
    tallying->work += 40 + (slice->depth + 2) * 3 * guard->rule_count;
}
