#include "learn/edsm/lineage.h"

typedef struct {
    size_t hypothesis;
    size_t change_count;
} Waypoint;

Lineage lineage_new(const PrefixTree *tree, double noise, int threads)
{
    Lineage lineage = {tree, evidence_of(tree, noise),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                       g_new0(Walker, threads), threads};
    for (Walker *walker = lineage.walkers; walker < lineage.walkers + threads; walker++) {
        walker->path.waypoints = g_array_new(false, true, sizeof(Waypoint));
        walker->dense_path.waypoints = g_array_new(false, true, sizeof(Waypoint));
    }
    lineage_add_level(&lineage, &NO_DECISIONS, 1);
    return lineage;
}

bool lineage_end(Lineage *lineage, whyseq_error **error)
{
    bool sound = true;
    for (int worker = 0; worker < lineage->walker_count; worker++) {
        Walker *walker = &lineage->walkers[worker];
        if (walker->error)
            sound = fail_with(error, walker->error);
        merger_free(walker->merger);
        dense_merger_free(walker->dense_merger);
        g_array_unref(walker->path.waypoints);
        g_array_unref(walker->dense_path.waypoints);
    }
    g_free(lineage->walkers);
    g_ptr_array_unref(lineage->levels);
    return sound;
}

void lineage_add_level(Lineage *lineage, const Hypothesis *hypotheses, size_t count)
{
    GArray *level = g_array_new(false, false, sizeof(Hypothesis));
    g_ptr_array_add(lineage->levels, g_array_append_vals(level, hypotheses, count));
}

/* Leads the path to a hypothesis, and returns the last level at which it stays as it was. */
static size_t redirect(const Lineage *lineage, Path *path, size_t level, size_t index)
{
    if (path->waypoints->len <= level)
        g_array_set_size(path->waypoints, level + 1);
    Waypoint *waypoints = (Waypoint *)path->waypoints->data;
    size_t shared = level;
    for (; shared > path->depth || waypoints[shared].hypothesis != index; shared--) {
        waypoints[shared].hypothesis = index;
        index = lineage_at(lineage, shared, index)->parent;
    }
    path->depth = level;
    return shared;
}

Merger *lineage_walk(Lineage *lineage, int worker, size_t level, size_t index)
{
    Walker *walker = &lineage->walkers[worker];
    if (!walker->merger && !walker->error)
        walker->merger = merger_new(lineage->tree, &lineage->evidence, &walker->error);
    if (!walker->merger)
        return nullptr;
    size_t shared = redirect(lineage, &walker->path, level, index);
    Waypoint *path = (Waypoint *)walker->path.waypoints->data;
    merger_undo(walker->merger, path[shared].change_count);
    for (size_t depth = shared + 1; depth <= level; depth++) {
        merger_decide(walker->merger, lineage_at(lineage, depth, path[depth].hypothesis)->decision);
        path[depth].change_count = walker->merger->change_count;
    }
    if (level == lineage->common_level) {
        merger_commit(walker->merger);
        path[level].change_count = 0;
    }
    return walker->merger;
}

DenseMerger *lineage_walk_densely(Lineage *lineage, int worker, size_t level, size_t index)
{
    Walker *walker = &lineage->walkers[worker];
    if (!walker->dense_merger)
        walker->dense_merger =
            dense_merger_new(lineage->tree, &lineage->evidence, lineage->familiar);
    size_t shared = redirect(lineage, &walker->dense_path, level, index);
    const Waypoint *path = (Waypoint *)walker->dense_path.waypoints->data;
    for (size_t depth = shared + 1; depth <= level; depth++)
        dense_merger_decide(walker->dense_merger, depth - 1,
                            lineage_at(lineage, depth, path[depth].hypothesis)->decision);
    return walker->dense_merger;
}
