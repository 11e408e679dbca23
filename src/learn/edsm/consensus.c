#include "learn/edsm/consensus.h"

#include "base/random.h"

enum {
    MOST_TAKERS = 48,   /* An edge that more runs take is not in doubt. */
    SPARE_PERCENT = 20, /* States that the runs may have passed too seldom to show. */
    MOST_DRAWS = 128,
    SWEEPS_A_DRAW = 4,
    PROBES = 8192
};

/* The runs that take an edge. Only the first MOST_TAKERS are listed. */
typedef struct {
    uint32_t count;
    const Run *runs[MOST_TAKERS];
} Takers;

/* A Gibbs sampler over the edges of a random automaton that fits the runs. */
typedef struct {
    Dfa *dfa;
    const Dataset *runs;
    Takers *takers;         /* For each edge. */
    uint32_t (*endings)[2]; /* For each state: the passing and the failing runs that end there. */
    Random random;
    double work;
} Sampler;

static size_t edge_count(const Dfa *dfa)
{
    return (size_t)dfa->state_count * dfa->event_count;
}

static bool fails(const Run *run)
{
    return run->verdict != WHYSEQ_PASS;
}

static uint32_t *endings_of(Sampler *sampler, const Run *run)
{
    sampler->work += run->length + 1;
    return sampler->endings[dfa_walk(sampler->dfa, sampler->dfa->start, run->events, run->length)];
}

static void follow_runs(Sampler *sampler)
{
    const Dfa *dfa = sampler->dfa;
    memset(sampler->endings, 0, dfa->state_count * sizeof *sampler->endings);
    for (size_t edge = 0; edge < edge_count(dfa); edge++)
        sampler->takers[edge].count = 0;
    for (const Run *run = sampler->runs->runs; run < sampler->runs->runs + sampler->runs->count;
         run++) {
        uint32_t state = dfa->start;
        for (uint32_t step = 0; step < run->length; step++) {
            size_t edge = (size_t)state * dfa->event_count + run->events[step];
            Takers *takers = &sampler->takers[edge];
            if (takers->count >= MOST_TAKERS)
                takers->count = MOST_TAKERS + 1;
            else if (!takers->count || takers->runs[takers->count - 1] != run)
                takers->runs[takers->count++] = run;
            state = dfa->next[edge];
        }
        sampler->endings[state][fails(run)]++;
        sampler->work += run->length + 1;
    }
}

/* The chance of these runs' verdicts, given those of the rest. A state that has none yet is as
 * likely to pass as to fail. */
static double chance_of(Sampler *sampler, const Takers *takers)
{
    uint32_t *counted[MOST_TAKERS];
    uint32_t count = 0;
    double chance = 1;
    for (; count < takers->count && chance > 0; count++) {
        bool failed = fails(takers->runs[count]);
        uint32_t *endings = endings_of(sampler, takers->runs[count]);
        chance *= endings[!failed] ? 0 : endings[failed] ? 1 : 0.5;
        counted[count] = &endings[failed];
        ++*counted[count];
    }
    while (count > 0)
        --*counted[--count];
    return chance;
}

static void count_endings(Sampler *sampler, const Takers *takers, int change)
{
    for (uint32_t index = 0; index < takers->count; index++)
        endings_of(sampler, takers->runs[index])[fails(takers->runs[index])] += change;
}

static void redraw_edge(Sampler *sampler, size_t edge)
{
    Dfa *dfa = sampler->dfa;
    const Takers *takers = &sampler->takers[edge];
    if (takers->count == 0)
        dfa->next[edge] = random_below(&sampler->random, dfa->state_count);
    if (takers->count == 0 || takers->count > MOST_TAKERS)
        return;
    uint32_t before = dfa->next[edge], chosen = before;
    count_endings(sampler, takers, -1);
    double total = 0;
    for (uint32_t target = 0; target < dfa->state_count; target++) {
        dfa->next[edge] = target;
        double chance = chance_of(sampler, takers);
        total += chance;
        if (chance > 0 && random_real(&sampler->random) * total < chance)
            chosen = target;
    }
    dfa->next[edge] = chosen;
    if (chosen == before)
        count_endings(sampler, takers, +1);
    else
        follow_runs(sampler);
}

/* As after merging, an edge that no run took is a loop, and a state in which none ended passes. */
static Dfa *take_draw(const Sampler *sampler, whyseq_error **error)
{
    const Dfa *dfa = sampler->dfa;
    Dfa *draw = dfa_new(dfa->state_count, dfa->event_count, error);
    if (!draw)
        return nullptr;
    draw->start = dfa->start;
    for (size_t edge = 0; edge < edge_count(dfa); edge++)
        draw->next[edge] = sampler->takers[edge].count ? dfa->next[edge] : edge / dfa->event_count;
    for (uint32_t state = 0; state < dfa->state_count; state++)
        draw->verdicts[state] = sampler->endings[state][true] ? WHYSEQ_FAIL : WHYSEQ_PASS;
    return draw;
}

/* Walks a new run through each draw. It is as long as a known run, and has events as often. */
static void probe(const GPtrArray *draws, const Dataset *runs, Random *random, bool *failing)
{
    uint32_t states[MOST_DRAWS];
    Dfa *const *dfas = (Dfa *const *)draws->pdata;
    for (size_t draw = 0; draw < draws->len; draw++)
        states[draw] = dfas[draw]->start;
    for (uint32_t left = runs->runs[random_below(random, runs->count)].length; left > 0;) {
        const Run *run = &runs->runs[random_below(random, runs->count)];
        if (!run->length)
            continue;
        Event event = run->events[random_below(random, run->length)];
        for (size_t draw = 0; draw < draws->len; draw++)
            states[draw] = dfa_step(dfas[draw], states[draw], event);
        left--;
    }
    for (size_t draw = 0; draw < draws->len; draw++)
        failing[draw] = dfas[draw]->verdicts[states[draw]] == WHYSEQ_FAIL;
}

/* The first of the draws that agree with the others on the most probes. */
static size_t most_central(const GPtrArray *draws, const Dataset *runs, Random *random)
{
    size_t agreements[MOST_DRAWS] = {}, best = 0;
    for (int round = 0; round < PROBES; round++) {
        bool failing[MOST_DRAWS];
        probe(draws, runs, random, failing);
        size_t votes[2] = {};
        for (size_t draw = 0; draw < draws->len; draw++)
            votes[failing[draw]]++;
        for (size_t draw = 0; draw < draws->len; draw++)
            agreements[draw] += votes[failing[draw]];
    }
    for (size_t draw = 0; draw < draws->len; draw++)
        best = agreements[draw] > agreements[best] ? draw : best;
    return best;
}

Dfa *find_consensus(const Dfa *found, const Dataset *runs, double work, const Job *job,
                    whyseq_error **error)
{
    g_autoptr(Dfa) dfa = dfa_new((size_t)found->state_count * (100 + SPARE_PERCENT) / 100,
                                 found->event_count, error);
    g_autofree Takers *takers =
        dfa ? allocate_large(edge_count(dfa), sizeof *takers, "the edges' runs", error) : nullptr;
    if (!takers)
        return nullptr;
    dfa->start = found->start;
    memcpy(dfa->next, found->next, edge_count(found) * sizeof *dfa->next);
    g_autofree void *endings = g_new(uint32_t, 2 * (size_t)dfa->state_count);
    Sampler sampler = {dfa, runs, takers, endings, random_new(job->seed, 0)};
    follow_runs(&sampler);
    g_autoptr(GPtrArray) draws = g_ptr_array_new_with_free_func((GDestroyNotify)dfa_free);
    for (;;) {
        Dfa *draw = take_draw(&sampler, error);
        if (!draw)
            return nullptr;
        g_ptr_array_add(draws, draw);
        if (draws->len == MOST_DRAWS || sampler.work > work || job_should_stop(job))
            return g_ptr_array_steal_index(draws, most_central(draws, runs, &sampler.random));
        for (size_t turn = 0; turn < SWEEPS_A_DRAW * edge_count(dfa) && sampler.work <= work;
             turn++)
            redraw_edge(&sampler, turn % edge_count(dfa));
    }
}
