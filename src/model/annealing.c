#include "model/annealing.h"

#include <math.h>

#include "base/random.h"

/* State 0 is the start. The last state is the only blocked one, and its edges never change. */
#define STATES (ANNEALED_STATES + 1)
#define BLOCKED_STATE ANNEALED_STATES
constexpr int PADDED_STATES = 16; /* A power of two, so that finding an event's edges is a shift. */
/* Every third chain keeps to this many, which with many events is all that it can search. */
constexpr int FEW_STATES = 3;

/* The least price of an edge that is not a loop, and the price of a mistake about blocking. */
constexpr double FEWEST_EDGE_BITS = 4.0;
constexpr double MISTAKE_BITS = 3.0;

/* A chain cools evenly until its moves or its work, in steps walked, are spent. A move that adds as
 * many bits as the heat is taken with a chance of 1/e. */
constexpr double FIRST_HEAT = 5.0;
constexpr double LAST_HEAT = 0.3;
constexpr double STRAY_EDGES = 4.0; /* See first_heat. */
constexpr int MOVES_AN_EDGE = 250;
constexpr double CHAIN_WORK = 1e9;

/* A move is tried on a growing share of the sample, and dropped as soon as it looks bad. */
constexpr int STAGES = 3;
constexpr int STAGE_GROWTH = 4;
constexpr double STAGE_SLACK_BITS = 4.0;
constexpr int SAMPLE_RUNS = 4000;
constexpr int SAMPLE_STEPS = 1'000'000;
constexpr int LANES = 4; /* Runs that are walked side by side, so that their loads overlap. */

typedef struct {
    Run *runs; /* Cut where they were blocked, and by length within each stage. */
    size_t stage_ends[STAGES];
    size_t event_count;
    bool has_blocked;
    double edge_bits; /* The price of an edge that is not a loop. */
    double *log_factorials;
} Sample;

typedef uint32_t Endings[STATES][WHYSEQ_VERDICT_COUNT];
typedef uint8_t Edges[PADDED_STATES]; /* One event's, by state. */

typedef struct {
    const Sample *sample;
    Random random;
    Edges *edges;
    uint8_t target_count; /* Moves lead only to the states below it, and to the blocked one. */
    uint8_t reachable[STATES];
    unsigned reachable_count;
    unsigned moving_edges; /* Those of reachable states that are not loops. */
    double bits[STAGES];
    double work;
} Chain;

static int compare_lengths(const void *left, const void *right, [[maybe_unused]] void *unused)
{
    return (int)((const Run *)left)->length - (int)((const Run *)right)->length;
}

static Sample take_sample(const Dataset *runs, uint64_t seed)
{
    g_autofree size_t *order = g_new(size_t, runs->count + 1);
    for (size_t index = 0; index < runs->count; index++)
        order[index] = index;
    Random random = random_new(seed, UINT32_MAX);
    random_shuffle(&random, order, runs->count, sizeof *order);
    Sample sample = {g_new(Run, SAMPLE_RUNS), .event_count = alphabet_size(runs->alphabet)};
    sample.edge_bits = fmax(FEWEST_EDGE_BITS, log2((double)sample.event_count));
    size_t count = 0, steps = 0;
    for (size_t index = 0; index < runs->count && count < SAMPLE_RUNS; index++) {
        Run run = runs->runs[order[index]];
        run.length = run_tried_length(&run);
        if (steps + run.length > SAMPLE_STEPS)
            continue;
        steps += run.length;
        sample.has_blocked |= run.verdict == WHYSEQ_BLOCKED;
        sample.runs[count++] = run;
    }
    sample.log_factorials = g_new0(double, count + 2);
    for (size_t number = 2; number < count + 2; number++)
        sample.log_factorials[number] = sample.log_factorials[number - 1] + log2((double)number);
    for (int stage = STAGES - 1; stage >= 0; stage--) {
        sample.stage_ends[stage] = count;
        size_t first = count = stage ? count / STAGE_GROWTH : 0;
        g_qsort_with_data(sample.runs + first, (int)(sample.stage_ends[stage] - first), sizeof(Run),
                          compare_lengths, nullptr);
    }
    return sample;
}

static size_t finish_walk(const Edges *edges, const Run *run, size_t state, size_t walked)
{
    for (; walked < run->length; walked++)
        state = edges[run->events[walked]][state];
    return state;
}

static void count_endings(Chain *chain, size_t first, size_t end, Endings endings)
{
    const Edges *edges = chain->edges;
    for (; first < end; first += LANES) {
        const Run *group = &chain->sample->runs[first];
        size_t states[LANES] = {};
        size_t shared = first + LANES <= end ? group->length : 0;
        for (size_t index = 0; index < shared; index++)
            for (int lane = 0; lane < LANES; lane++)
                states[lane] = edges[group[lane].events[index]][states[lane]];
        for (size_t lane = 0; lane < MIN(LANES, end - first); lane++) {
            endings[finish_walk(edges, &group[lane], states[lane], shared)][group[lane].verdict]++;
            chain->work += group[lane].length + LANES;
        }
    }
}

/* The bits that say which of some runs are of one kind and which of the other. */
static double choice_bits(const Sample *sample, size_t one, size_t other)
{
    const double *logs = sample->log_factorials;
    return logs[one + other + 1] - logs[one] - logs[other];
}

static double verdict_bits(const Sample *sample, Endings endings)
{
    double bits = 0;
    size_t missed = 0;
    for (int state = 0; state < ANNEALED_STATES; state++) {
        bits += choice_bits(sample, endings[state][WHYSEQ_PASS], endings[state][WHYSEQ_FAIL]);
        missed += endings[state][WHYSEQ_BLOCKED];
    }
    /* A mistake about blocking has a fixed price, since those states' verdicts are not free. */
    const uint32_t *stopped = endings[BLOCKED_STATE];
    size_t wrong = missed + stopped[WHYSEQ_PASS] + stopped[WHYSEQ_FAIL];
    return bits + MISTAKE_BITS * (double)wrong;
}

static void find_reachable(Chain *chain)
{
    unsigned seen = 1 | 1 << BLOCKED_STATE;
    chain->reachable_count = 1;
    chain->moving_edges = 0;
    for (unsigned done = 0; done < chain->reachable_count; done++) {
        uint8_t state = chain->reachable[done];
        for (size_t event = 0; event < chain->sample->event_count; event++) {
            uint8_t next = chain->edges[event][state];
            chain->moving_edges += next != state;
            if (!(seen >> next & 1))
                chain->reachable[chain->reachable_count++] = next;
            seen |= 1U << next;
        }
    }
    chain->work += 2.0 * chain->reachable_count * (double)chain->sample->event_count;
}

/* Whether the verdicts now take at most `allowance` more bits than they did. */
static bool measure(Chain *chain, double allowance)
{
    const Sample *sample = chain->sample;
    Endings endings = {};
    for (int stage = 0; stage < STAGES; stage++) {
        count_endings(chain, stage ? sample->stage_ends[stage - 1] : 0, sample->stage_ends[stage],
                      endings);
        double bits = verdict_bits(sample, endings);
        int to_come = STAGES - 1 - stage;
        double limit = allowance / pow(STAGE_GROWTH, to_come) + (to_come ? STAGE_SLACK_BITS : 0);
        if (bits - chain->bits[stage] > limit)
            return false;
        chain->bits[stage] = bits;
    }
    return true;
}

/* Makes an unused state a sink, or a near copy of `original`, so that entering it changes little.
 */
static void renew_state(Chain *chain, uint8_t state, uint8_t original)
{
    bool sink = !random_below(&chain->random, 3);
    for (size_t event = 0; event < chain->sample->event_count; event++) {
        uint8_t next = chain->edges[event][original];
        bool loop = sink || (next == original && random_below(&chain->random, 4));
        chain->edges[event][state] = loop ? state : next;
    }
}

static void try_move(Chain *chain, double heat)
{
    Random *random = &chain->random;
    uint8_t state = chain->reachable[random_below(random, chain->reachable_count)];
    uint8_t *edge = &chain->edges[random_below(random, chain->sample->event_count)][state];
    uint8_t old_target = *edge;
    uint8_t target = random_below(random, chain->target_count + chain->sample->has_blocked);
    if (target == chain->target_count)
        target = BLOCKED_STATE;
    if (!random_below(random, 4))
        target = state;
    if (target == old_target)
        return;
    if (target != BLOCKED_STATE && !memchr(chain->reachable, target, chain->reachable_count))
        renew_state(chain, target, old_target);
    *edge = target;
    Chain moved = *chain;
    find_reachable(&moved);
    double allowance =
        -heat * log(1 - random_real(&moved.random)) -
        chain->sample->edge_bits * ((double)moved.moving_edges - chain->moving_edges);
    if (measure(&moved, allowance)) {
        *chain = moved;
        return;
    }
    *edge = old_target;
    chain->work = moved.work;
    chain->random = moved.random;
}

static Edges *seed_edges(const Dfa *seed, size_t event_count)
{
    Edges *edges = g_new(Edges, event_count + 1);
    for (size_t event = 0; event < event_count; event++) {
        for (uint32_t state = 0; state < STATES; state++) {
            edges[event][state] = state;
            if (!seed || state >= seed->state_count)
                continue;
            uint32_t next = dfa_step(seed, state, event);
            edges[event][state] = seed->verdicts[next] == WHYSEQ_BLOCKED ? BLOCKED_STATE : next;
        }
    }
    return edges;
}

typedef struct {
    Chain *chains;
    const Job *job;
} Annealing;

/* With many events, full heat would scatter so many stray edges that no run got past them. */
static double first_heat(const Sample *sample)
{
    double crowding = log((double)sample->event_count / STRAY_EDGES);
    return crowding > 2 ? fmin(FIRST_HEAT, sample->edge_bits / crowding / 2) : FIRST_HEAT;
}

static void run_chain(void *context, size_t index, [[maybe_unused]] int worker)
{
    const Annealing *annealing = context;
    Chain chain = annealing->chains[index];
    find_reachable(&chain);
    measure(&chain, INFINITY);
    double heat = first_heat(chain.sample);
    size_t move_count = chain.sample->event_count * ANNEALED_STATES * MOVES_AN_EDGE;
    for (size_t move = 0; move < move_count && chain.work < CHAIN_WORK; move++) {
        double done = fmax((double)move / (double)move_count, chain.work / CHAIN_WORK);
        try_move(&chain, heat + (LAST_HEAT - heat) * done);
        if (job_should_stop(annealing->job))
            break;
    }
    annealing->chains[index] = chain;
}

static double total_bits(const Chain *chain)
{
    return chain->bits[STAGES - 1] + chain->sample->edge_bits * chain->moving_edges;
}

static Dfa *label_states(const Chain *chain, const Dataset *runs, whyseq_error **error)
{
    g_autoptr(Dfa) dfa = dfa_new(STATES, chain->sample->event_count, error);
    if (!dfa)
        return nullptr;
    Endings endings = {};
    for (const Run *run = runs->runs; run < runs->runs + runs->count; run++)
        endings[finish_walk(chain->edges, run, 0, 0)][run->verdict]++;
    for (uint32_t state = 0; state < STATES; state++) {
        if (endings[state][WHYSEQ_FAIL] > endings[state][WHYSEQ_PASS])
            dfa->verdicts[state] = WHYSEQ_FAIL;
        for (size_t event = 0; event < dfa->event_count; event++)
            dfa->next[state * dfa->event_count + event] = chain->edges[event][state];
    }
    dfa->verdicts[BLOCKED_STATE] = WHYSEQ_BLOCKED;
    return dfa_minimise(dfa, error);
}

Dfa *anneal_automaton(const Dfa *seed, const Dataset *runs, unsigned chain_count, const Job *job,
                      whyseq_error **error)
{
    Sample sample = take_sample(runs, job->seed);
    g_autofree Chain *chains = g_new(Chain, chain_count);
    for (unsigned index = 0; index < chain_count; index++)
        chains[index] = (Chain){.sample = &sample,
                                .random = random_new(job->seed, index),
                                .edges = seed_edges(seed, sample.event_count),
                                .target_count = index % 3 == 2 ? FEW_STATES : ANNEALED_STATES};
    parallel_for(job->threads, chain_count, run_chain, &(Annealing){chains, job});
    const Chain *best = chains;
    for (unsigned index = 1; index < chain_count; index++)
        if (total_bits(&chains[index]) < total_bits(best))
            best = &chains[index];
    Dfa *dfa = label_states(best, runs, error);
    for (unsigned index = 0; index < chain_count; index++)
        g_free(chains[index].edges);
    g_free(sample.runs);
    g_free(sample.log_factorials);
    return dfa;
}
