#include "learn/edsm/beam.h"

#include <math.h>

#include "learn/edsm/lineage.h"

/* A hypothesis this far behind the best is dropped even if there is room. */
constexpr double MARGIN_BITS = 24.0;
/* Selection sorts scores into this many bins across the margin. */
constexpr int BINS = 1024;
/* The share of the remaining work that one level may take. */
constexpr double LEVEL_SHARE = 1.0 / 22;
/* How far to go on after the best automaton was finished. More edges seldom describe it better. */
constexpr int EXTRA_LEVELS = 4;
constexpr double OVERWHELMING_BITS = 60.0;
constexpr int CHUNK = 64;
/* Some of a dense beam's hypotheses turn out to be refused. */
constexpr int NARROWEST_DENSE = 16;

/* A hypothesis that has no blue node left. */
typedef struct {
    size_t level, index;
    double score;
} Finish;

/* What expanding some neighbouring hypotheses gave. */
typedef struct {
    GArray *children; /* Hypothesis */
    Finish best;
    uint64_t work;
} Chunk;

typedef struct {
    Lineage lineage;
    const EdgePrior *prior;
    const Beam *beam;
    const Job *job;
    double *edge_bits; /* For the next level, by number of states. */
    Chunk *chunks;
    double work;
    Finish best;
} Search;

static double score_of(const Search *search, const Hypothesis *child)
{
    return child->merit - search->edge_bits[child->states];
}

static Finish finish_as(const Search *search, size_t index, const Hypothesis *end)
{
    size_t level = lineage_depth(&search->lineage);
    return (Finish){level, index, end->gain - edge_prior_bits(search->prior, end->states, level)};
}

static Finish finish_at(const Search *search, size_t index)
{
    const Lineage *lineage = &search->lineage;
    return finish_as(search, index, lineage_at(lineage, lineage_depth(lineage), index));
}

static void keep_better(Finish *best, Finish rival)
{
    if (rival.score > best->score)
        *best = rival;
}

/* The entropy of the choices from `first` on. */
static double doubt_among(const Search *search, const GArray *choices, size_t first)
{
    const Hypothesis *all = (const Hypothesis *)choices->data;
    double top = -INFINITY, total = 0, weighted = 0;
    for (size_t index = first; index < choices->len; index++)
        top = MAX(top, score_of(search, &all[index]));
    for (size_t index = first; index < choices->len; index++) {
        float bits = (float)(score_of(search, &all[index]) - top);
        float chance = exp2f(bits);
        total += chance;
        weighted += chance * bits;
    }
    return total ? log2(total) - weighted / total : 0;
}

static void expand(Search *search, int worker, size_t index, Chunk *chunk)
{
    Merger *merger = lineage_walk(&search->lineage, worker, lineage_depth(&search->lineage), index);
    if (!merger)
        return;
    merger->work = 0; /* The way here depends on the worker, so only the expansion counts. */
    uint32_t edges[MOST_BLUES];
    size_t most = search->work < search->beam->work ? search->beam->blues : 1;
    size_t edge_count = merger_heaviest(merger, edges, most);
    if (!edge_count)
        keep_better(&chunk->best, finish_at(search, index));
    Hypothesis from = *lineage_at(&search->lineage, lineage_depth(&search->lineage), index);
    from.parent = index;
    GArray *children = chunk->children;
    size_t first = children->len;
    double least_doubt = INFINITY;
    for (size_t rank = 0; rank < edge_count; rank++) {
        size_t rival = children->len;
        list_choices(merger, &from, edges[rank], children);
        double doubt = edge_count > 1 ? doubt_among(search, children, rival) : 0;
        if (doubt < least_doubt)
            g_array_remove_range(children, first, rival - first);
        else
            g_array_set_size(children, rival);
        least_doubt = MIN(least_doubt, doubt);
    }
    chunk->work += merger->work;
}

static void expand_densely(Search *search, int worker, size_t index, Chunk *chunk)
{
    size_t level = lineage_depth(&search->lineage), first = chunk->children->len;
    DenseMerger *merger = lineage_walk_densely(&search->lineage, worker, level, index);
    const Hypothesis *from = dense_merger_at(merger, level);
    if (!from)
        return;
    Outlook outlook = {search->beam->blues - 1,
                       exp2(search->edge_bits[from->states] - search->edge_bits[from->states + 1])};
    uint64_t work = dense_merger_list_choices(merger, level, outlook, chunk->children);
    if (!work)
        keep_better(&chunk->best, finish_as(search, index, from));
    chunk->work += work;
    for (size_t child = first; child < chunk->children->len; child++)
        g_array_index(chunk->children, Hypothesis, child).parent = index;
}

static void expand_chunk(void *context, size_t number, int worker)
{
    Search *search = context;
    Chunk chunk = {g_array_new(false, false, sizeof(Hypothesis)), {.score = -INFINITY}};
    size_t end = MIN((number + 1) * CHUNK, lineage_width(&search->lineage));
    for (size_t index = number * CHUNK; index < end && !job_should_stop(search->job); index++)
        (search->beam->dense ? expand_densely : expand)(search, worker, index, &chunk);
    search->chunks[number] = chunk;
}

static void price_edges(Search *search)
{
    const Lineage *lineage = &search->lineage;
    size_t depth = lineage_depth(lineage);
    uint32_t fewest = UINT32_MAX, most = 0;
    for (size_t index = 0; index < lineage_width(lineage); index++) {
        fewest = MIN(fewest, lineage_at(lineage, depth, index)->states);
        most = MAX(most, lineage_at(lineage, depth, index)->states);
    }
    for (uint32_t states = fewest; states <= most + 1; states++)
        search->edge_bits[states] = edge_prior_bits(search->prior, states, depth + 1);
}

/* The children of the whole last level. */
static GArray *expand_level(Search *search)
{
    price_edges(search);
    size_t count = (lineage_width(&search->lineage) + CHUNK - 1) / CHUNK;
    g_autofree Chunk *chunks = search->chunks = g_new(Chunk, count);
    parallel_for((int)MIN((size_t)search->job->threads, count), count, expand_chunk, search);
    GArray *children = g_array_new(false, false, sizeof(Hypothesis));
    for (const Chunk *chunk = chunks; chunk < chunks + count; chunk++) {
        g_array_append_vals(children, chunk->children->data, chunk->children->len);
        g_array_unref(chunk->children);
        search->work += (double)chunk->work;
        keep_better(&search->best, chunk->best);
    }
    return children;
}

/* Bin 0 holds only the top score, and the bin after BINS all that is beyond the margin. */
static size_t bin_of(double bits_behind)
{
    return (size_t)ceil(MIN(bits_behind * (BINS / MARGIN_BITS), BINS + 1));
}

/* Moves the best `width` children to the front, in their order, and returns how many there are. */
static size_t select_best(const Search *search, Hypothesis *children, size_t count, size_t width)
{
    double top = -INFINITY;
    for (size_t index = 0; index < count; index++)
        top = MAX(top, score_of(search, &children[index]));
    uint32_t counts[BINS + 2] = {};
    for (size_t index = 0; index < count; index++)
        counts[bin_of(top - score_of(search, &children[index]))]++;
    size_t last_bin = 0, kept = 0;
    for (; last_bin < BINS && counts[last_bin] < width; last_bin++)
        width -= counts[last_bin];
    for (size_t index = 0; index < count; index++) {
        size_t bin = bin_of(top - score_of(search, &children[index]));
        if (bin < last_bin || (bin == last_bin && width)) {
            width -= bin == last_bin;
            children[kept++] = children[index];
        }
    }
    return kept;
}

/* Adds a level, or returns false at the end. */
static bool advance(Search *search)
{
    const Beam *beam = search->beam;
    double work_before = search->work;
    g_autoptr(GArray) children = expand_level(search);
    double work_each = (search->work - work_before + 1) / (double)lineage_width(&search->lineage);
    double affordable = (beam->work - search->work) * LEVEL_SHARE / work_each;
    Hypothesis *chosen = (Hypothesis *)children->data;
    size_t count = select_best(search, chosen, children->len,
                               CLAMP(affordable, beam->dense ? NARROWEST_DENSE : 1, beam->width));
    bool overtaken = search->best.score > -INFINITY &&
                     lineage_depth(&search->lineage) >= search->best.level + EXTRA_LEVELS;
    if (!count || overtaken || search->work > beam->work + beam->last_work ||
        search->edge_bits[chosen->states] > beam->most_bits)
        return false;
    lineage_add_level(&search->lineage, chosen, count);
    if (count == 1 && search->best.score == -INFINITY)
        search->lineage.common_level = lineage_depth(&search->lineage);
    return true;
}

static void follow_opening(Search *search)
{
    Lineage *lineage = &search->lineage;
    g_auto(Guide) guide = guide_new(search->beam->guide, lineage->tree);
    while (finish_at(search, 0).score < OVERWHELMING_BITS) {
        Merger *merger = lineage_walk(lineage, 0, lineage_depth(lineage), 0);
        uint32_t edge = 0;
        Hypothesis next;
        if (!merger || !merger_heaviest(merger, &edge, 1) ||
            !hypothesis_extend(merger, lineage_at(lineage, lineage_depth(lineage), 0),
                               guide_suggest(&guide, merger, edge), &next))
            return;
        lineage_add_level(lineage, &next, 1);
    }
}

Dfa *beam_search(const PrefixTree *tree, const EdgePrior *prior, const Beam *beam, const Job *job,
                 bool *finished, whyseq_error **error)
{
    g_autofree double *edge_bits = g_new(double, tree->first_plain + 1);
    Search search = {lineage_new(tree, beam->noise, job->threads),
                     prior,
                     beam,
                     job,
                     edge_bits,
                     .best.score = -INFINITY};
    search.lineage.evidence.alike_bits += beam->boldness;
    if (beam->dense)
        search.lineage.familiar = beam->guide;
    else if (beam->guide)
        follow_opening(&search);
    while (advance(&search))
        ;
    /* If none was finished, one that is not must do. */
    *finished = search.best.score > -INFINITY;
    size_t unfinished = *finished ? 0 : lineage_width(&search.lineage);
    for (size_t index = 0; index < unfinished; index++)
        keep_better(&search.best, finish_at(&search, index));
    Merger *merger = *finished || !beam->dense
                         ? lineage_walk(&search.lineage, 0, search.best.level, search.best.index)
                         : nullptr;
    g_autoptr(Dfa) dfa = merger ? merger_automaton(merger, error) : nullptr;
    return lineage_end(&search.lineage, error) ? g_steal_pointer(&dfa) : nullptr;
}
