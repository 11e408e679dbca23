#include "learn/edsm/merger.h"

#include "base/vector.h"

/* A spare cell of the tree mirrors `last_state`, so that undoing restores it. */
static uint32_t *last_state_cell(const Merger *merger)
{
    return &merger->tree.weights[NO_NODE];
}

Merger *merger_new(const PrefixTree *tree, const Evidence *evidence, whyseq_error **error)
{
    Merger *merger = g_new0(Merger, 1);
    merger->evidence = evidence;
    if (!prefix_tree_copy(&merger->tree, tree, error)) {
        g_free(merger);
        return nullptr;
    }
    *last_state_cell(merger) = merger->last_state = ROOT;
    return merger;
}

void merger_free(Merger *merger)
{
    if (!merger)
        return;
    g_free(merger->tree.memory);
    g_free(merger->changes);
    g_free(merger->pending);
    g_free(merger);
}

/* Makes room for all that one pair of nodes can add. */
static void grow(Merger *merger, size_t pending_count)
{
    size_t extra = 2 * (size_t)merger->tree.event_count + 8;
    if (merger->change_count + extra > merger->change_capacity) {
        merger->change_capacity = 2 * (merger->change_count + extra);
        merger->changes = g_renew(Change, merger->changes, merger->change_capacity);
    }
    if (pending_count + extra > merger->pending_capacity) {
        merger->pending_capacity = 2 * (pending_count + extra);
        merger->pending = g_renew(NodePair, merger->pending, merger->pending_capacity);
    }
}

ALWAYS_INLINE Change change_of(const Merger *merger, const uint32_t *cell)
{
    return (Change){(uint32_t)(cell - merger->tree.memory), *cell};
}

ALWAYS_INLINE void change(Merger *merger, uint32_t *cell, uint32_t value)
{
    merger->changes[merger->change_count++] = change_of(merger, cell);
    *cell = value;
}

void merger_undo(Merger *merger, size_t change_count)
{
    uint32_t *memory = merger->tree.memory;
    for (size_t index = merger->change_count; index-- > change_count;)
        memory[merger->changes[index].cell] = merger->changes[index].value;
    merger->change_count = change_count;
    merger->last_state = *last_state_cell(merger);
}

void merger_commit(Merger *merger)
{
    merger->change_count = 0;
}

/* Each of the next three hands `folded`'s children to `kept`. Where both have one for an event,
 * the two are queued to be folded in turn. They return the new end of the queue. */

ALWAYS_INLINE NodePair *fold_row_into_row(Merger *merger, NodePair pair, NodePair *top)
{
    uint32_t *kept = prefix_tree_row(&merger->tree, pair.kept);
    const uint32_t *folded = prefix_tree_row(&merger->tree, pair.folded);
    /* No branches, because which children exist is as good as random. */
    for (uint32_t event = 0; event < merger->tree.event_count; event++) {
        NodePair children = {kept[event], folded[event]};
        *top = children;
        top += (children.kept != NO_NODE) & (children.folded != NO_NODE);
        merger->changes[merger->change_count] = change_of(merger, &kept[event]);
        merger->change_count += (children.kept == NO_NODE) & (children.folded != NO_NODE);
        kept[event] = children.kept | (children.folded & -(uint32_t)(children.kept == NO_NODE));
    }
    return top;
}

ALWAYS_INLINE NodePair *fold_list_into_row(Merger *merger, NodePair pair, NodePair *top)
{
    const PrefixTree *tree = &merger->tree;
    uint32_t *row = prefix_tree_row(tree, pair.kept);
    for (uint32_t child = tree->first_child[pair.folded]; child;
         child = tree->next_sibling[child]) {
        uint32_t *link = &row[tree->events[child]];
        if (*link == NO_NODE)
            change(merger, link, child);
        else
            *top++ = (NodePair){*link, child};
        merger->work++;
    }
    return top;
}

ALWAYS_INLINE NodePair *fold_list_into_list(Merger *merger, NodePair pair, NodePair *top)
{
    const PrefixTree *tree = &merger->tree;
    uint32_t *link = &tree->first_child[pair.kept];
    for (uint32_t child = tree->first_child[pair.folded], next; child; child = next) {
        next = tree->next_sibling[child];
        for (; *link && tree->events[*link] < tree->events[child]; merger->work++)
            link = &tree->next_sibling[*link];
        if (*link && tree->events[*link] == tree->events[child]) {
            *top++ = (NodePair){*link, child};
        } else {
            change(merger, &tree->next_sibling[child], *link);
            change(merger, link, child);
        }
        merger->work++;
    }
    return top;
}

/* Adds the votes of two nodes that both have some. */
static Votes join_votes(const Evidence *evidence, Votes kept, Votes folded, Tally *tally)
{
    for (int kind = 0; kind < VOTE_KINDS; kind++) {
        int left = kept.of[kind], right = folded.of[kind];
        kept.of[kind] = add_votes(left, right);
        if (!left || !right)
            continue;
        int compared = MIN(abs(left), abs(right));
        int lost = (left ^ right) < 0 ? compared : 0;
        tally->compared += compared;
        tally->lost += lost;
        tally->bits += node_bits(evidence, kind, left + right) - node_bits(evidence, kind, left) -
                       node_bits(evidence, kind, right) - evidence->bits_a_lost_vote * (float)lost;
    }
    return kept;
}

ALWAYS_INLINE bool fold_votes(Merger *merger, NodePair pair, Tally *tally)
{
    const Evidence *evidence = merger->evidence;
    Votes *cell = &merger->tree.votes[pair.kept];
    Votes kept = *cell, folded = merger->tree.votes[pair.folded];
    merger->changes[merger->change_count] = change_of(merger, &cell->all);
    merger->change_count += folded.all != 0;
    if (!MIN(kept.all, folded.all)) {
        cell->all = kept.all | folded.all;
        return true;
    }
    *cell = join_votes(evidence, kept, folded, tally);
    return (float)tally->lost <= evidence->slack + evidence->slope * (float)tally->compared;
}

/* Promoting is folding into a state that is still empty. */
ALWAYS_INLINE Tally fold(Merger *shared, Decision decision, bool keep_weights, bool two_events)
{
    grow(shared, 1);
    Merger merger = *shared; /* A local copy, which stores through pointers cannot touch. */
    if (two_events)
        merger.tree.event_count = 2; /* Now the compiler knows it too. */
    const PrefixTree *tree = &merger.tree;
    size_t extra = 2 * (size_t)tree->event_count + 8;
    NodePair *top = merger.pending;
    *top++ = (NodePair){decision.target, tree->rows[decision.edge]};
    change(&merger, &tree->rows[decision.edge], decision.target);
    Tally tally = {};
    for (size_t done = 0; merger.pending + done < top; done++) {
        size_t pending_count = top - merger.pending;
        if (G_UNLIKELY(merger.change_count + extra > merger.change_capacity ||
                       pending_count + extra > merger.pending_capacity)) {
            shared->change_count = merger.change_count;
            grow(shared, pending_count);
            merger.changes = shared->changes;
            merger.change_capacity = shared->change_capacity;
            merger.pending = shared->pending;
            merger.pending_capacity = shared->pending_capacity;
            top = merger.pending + pending_count;
        }
        NodePair pair = merger.pending[done];
        merger.work++;
        if (!fold_votes(&merger, pair, &tally)) {
            tally.refused = true;
            break;
        }
        if (keep_weights)
            change(&merger, &tree->weights[pair.kept],
                   tree->weights[pair.kept] + tree->weights[pair.folded]);
        if (two_events || pair.folded < tree->first_listed)
            top = fold_row_into_row(&merger, pair, top);
        else if (pair.kept < tree->first_listed)
            top = fold_list_into_row(&merger, pair, top);
        else
            top = fold_list_into_list(&merger, pair, top);
    }
    shared->change_count = merger.change_count;
    shared->work = merger.work;
    return tally;
}

Tally merger_try(Merger *merger, Decision decision)
{
    size_t change_count = merger->change_count;
    Tally tally = merger->tree.event_count == 2 ? fold(merger, decision, false, true)
                                                : fold(merger, decision, false, false);
    merger_undo(merger, change_count);
    return tally;
}

void merger_decide(Merger *merger, Decision decision)
{
    grow(merger, 0);
    merger->last_state = MAX(merger->last_state, decision.target);
    change(merger, last_state_cell(merger), merger->last_state);
    fold(merger, decision, true, false);
}

size_t merger_heaviest(Merger *merger, uint32_t *edges, size_t most)
{
    const PrefixTree *tree = &merger->tree;
    Heaviest heaviest = {.most = most};
    uint32_t end = (merger->last_state + 1) * tree->event_count;
    for (uint32_t edge = ROOT * tree->event_count; edge < end; edge++) {
        uint32_t node = tree->rows[edge];
        heaviest_offer(&heaviest, edge,
                       tree->weights[node] & -(uint32_t)(node >= tree->first_plain));
    }
    merger->work += end / 8;
    memcpy(edges, heaviest.edges, heaviest.count * sizeof *edges);
    return heaviest.count;
}

static whyseq_verdict verdict_of(Votes votes)
{
    if (votes.of[VOTE_STOP] > 0)
        return votes.of[VOTE_BAD] > 0 ? WHYSEQ_FAIL : WHYSEQ_BLOCKED;
    return votes.of[VOTE_BAD] > 0 ? WHYSEQ_FAIL : WHYSEQ_PASS;
}

Dfa *merger_automaton(const Merger *merger, whyseq_error **error)
{
    const PrefixTree *tree = &merger->tree;
    Dfa *dfa = dfa_new(merger->last_state, tree->event_count, error);
    for (uint32_t state = 0; dfa && state < dfa->state_count; state++) {
        Votes votes = tree->votes[ROOT + state];
        dfa->verdicts[state] = verdict_of(votes);
        for (uint32_t event = 0; event < tree->event_count; event++) {
            uint32_t next = prefix_tree_row(tree, ROOT + state)[event];
            bool loop = next == NO_NODE || next >= tree->first_plain || votes.of[VOTE_STOP] > 0;
            dfa->next[(size_t)state * tree->event_count + event] = loop ? state : next - ROOT;
        }
    }
    return dfa;
}
