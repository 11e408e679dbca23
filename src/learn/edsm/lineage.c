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
    for (int worker = 0; worker < threads; worker++)
        lineage.walkers[worker].path = g_array_new(false, true, sizeof(Waypoint));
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
        g_array_unref(walker->path);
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

Merger *lineage_walk(Lineage *lineage, int worker, size_t level, size_t index)
{
    Walker *walker = &lineage->walkers[worker];
    if (!walker->merger && !walker->error)
        walker->merger = merger_new(lineage->tree, &lineage->evidence, &walker->error);
    if (!walker->merger)
        return NULL;
    if (walker->path->len <= level)
        g_array_set_size(walker->path, level + 1);
    Waypoint *path = (Waypoint *)walker->path->data;
    size_t shared = level;
    for (; shared > walker->depth || path[shared].hypothesis != index; shared--) {
        path[shared].hypothesis = index;
        index = lineage_at(lineage, shared, index)->parent;
    }
    merger_undo(walker->merger, path[shared].change_count);
    for (size_t depth = shared + 1; depth <= level; depth++) {
        merger_decide(walker->merger, lineage_at(lineage, depth, path[depth].hypothesis)->decision);
        path[depth].change_count = walker->merger->change_count;
    }
    walker->depth = level;

    if (level == lineage->common_level) {
        merger_commit(walker->merger);
        path[level].change_count = 0;
    }
    return walker->merger;
}
