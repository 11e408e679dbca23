/* Each step has clues, such as "c comes right after a b", and each clue adds a hazard of blocking.
 * Unlike that of guards, the likelihood of these hazards has a single peak, so fitting them by
 * expectation-maximisation finds clues that few runs share. */
#include "learn/rules/first_marks.h"

#include <math.h>

enum {
    LOOK_BACK = 8,
    MAX_CLUES = 2 * LOOK_BACK + 2,
    CLUE_SLOTS = 1 << 20,
    MOST_STEPS = 100000,
    ITERATIONS = 100,
};

typedef struct {
    float hazard;
    float exposure; /* The steps that have the clue. */
    float blame;
} Clue;

static uint32_t slot_of(uint64_t kind, uint64_t first, uint64_t second, uint64_t event)
{
    return mix_bits(kind << 48 | first << 32 | second << 16 | event) % CLUE_SLOTS;
}

/* Appends the slots of the step's clues: its event alone, and after each recent event and pair. */
static void add_clues(const Event *events, uint32_t step, GArray *slots)
{
    uint32_t found[MAX_CLUES], count = 0;
    found[count++] = slot_of(0, 0, 0, events[step]);
    for (uint32_t back = 1; back <= MIN(step, LOOK_BACK); back++) {
        Event earlier = events[step - back],
              before = back < step ? events[step - back - 1] : NO_EVENT;
        found[count++] = slot_of(1 + (back > 1), 0, earlier, events[step]);
        found[count++] = slot_of(3 + (back > 1), before, earlier, events[step]);
    }
    g_array_append_vals(slots, found, count);
}

/* The clues of the steps among which each blocked run stopped. */
typedef struct {
    Clue *clues;
    GArray *slots, *ends; /* Of uint32_t; a run's slots end where the next one's begin. */
} Suspects;

static void add_run(Suspects *suspects, const Run *run, bool is_guessed)
{
    GArray *slots = suspects->slots;
    uint32_t available = is_guessed ? 0 : run_available_length(run);
    uint32_t end = is_guessed ? run->length : available + (run->verdict == WHYSEQ_BLOCKED);
    for (uint32_t step = 0; step < MIN(end, MOST_STEPS); step++) {
        unsigned first = slots->len;
        add_clues(run->events, step, slots);
        for (unsigned place = first; place < slots->len; place++)
            suspects->clues[g_array_index(slots, uint32_t, place)].exposure++;
        if (step < available)
            g_array_set_size(slots, first);
    }
    g_array_append_val(suspects->ends, slots->len);
}

static double total_hazard(const Clue *clues, const uint32_t *slots, size_t count)
{
    double total = 1e-9;
    for (size_t place = 0; place < count; place++)
        total += clues[slots[place]].hazard;
    return total;
}

static void refit(const Suspects *suspects)
{
    const uint32_t *slots = (uint32_t *)suspects->slots->data;
    for (uint32_t run = 0, first = 0; run < suspects->ends->len; run++) {
        uint32_t end = g_array_index(suspects->ends, uint32_t, run);
        double weight = -1 / expm1(-total_hazard(suspects->clues, slots + first, end - first));
        for (; first < end; first++)
            suspects->clues[slots[first]].blame += weight;
    }
    for (unsigned place = 0; place < suspects->slots->len; place++) {
        Clue *clue = &suspects->clues[slots[place]];
        /* The extra exposure starves the clues that only a run or two have. */
        if (clue->blame)
            clue->hazard = fmaxf(clue->hazard * clue->blame / (clue->exposure + 1), 1e-12F);
        clue->blame = 0;
    }
}

static uint32_t draw_mark(const Clue *clues, const Run *run, GArray *slots, Random *random)
{
    MarkDraw draw = {.reached = 1};
    for (uint32_t step = 0; step < run->length; step++) {
        add_clues(run->events, step, g_array_set_size(slots, 0));
        mark_draw_add(&draw, step + 1,
                      -expm1(-total_hazard(clues, (uint32_t *)slots->data, slots->len)), random);
    }
    return draw.mark;
}

void guess_marks(Dataset *runs, size_t first_guessed, Random *random, const Job *job)
{
    g_autofree Clue *clues = g_new0(Clue, CLUE_SLOTS);
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(uint32_t));
    Suspects suspects = {clues, slots, ends};
    size_t steps = 0;
    for (size_t index = 0; index < runs->count; index++)
        steps += runs->runs[index].length;
    for (size_t index = 0; index < runs->count; index += 1 + steps / MOST_STEPS)
        add_run(&suspects, &runs->runs[index], index >= first_guessed);
    for (unsigned place = 0; place < slots->len; place++)
        clues[g_array_index(slots, uint32_t, place)].hazard = 0.01F;
    for (unsigned iteration = 0; iteration < ITERATIONS && !job_should_stop(job); iteration++)
        refit(&suspects);
    for (size_t index = first_guessed; index < runs->count; index++)
        runs->runs[index].mark = draw_mark(clues, &runs->runs[index], slots, random);
}
