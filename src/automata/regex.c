/* Building expressions, with the simplifications that keep those of automata short. */
#include "automata/regex.h"

struct RegexPool {
    size_t event_count;
    GHashTable *nodes; /* Equal expressions are one node, so they compare by address. */
    const Regex *empty, *any_event;
};

static guint hash_node(const void *key)
{
    const Regex *node = key;
    guint hash = (g_direct_hash(node->left) * 31 + g_direct_hash(node->right)) * 31 + node->kind;
    for (uint32_t index = 0; index < node->event_count; index++)
        hash = hash * 31 + node->events[index];
    return hash;
}

static gboolean same_node(const void *first, const void *second)
{
    const Regex *one = first, *other = second;
    return one->kind == other->kind && one->left == other->left && one->right == other->right &&
           one->event_count == other->event_count &&
           memcmp(one->events, other->events, one->event_count * sizeof(Event)) == 0;
}

/* Takes over `node`. */
static const Regex *intern(RegexPool *pool, Regex *node)
{
    const Regex *known = g_hash_table_lookup(pool->nodes, node);
    if (known) {
        g_free(node);
        return known;
    }
    g_hash_table_add(pool->nodes, node);
    return node;
}

static const Regex *combine(RegexPool *pool, RegexKind kind, bool matches_empty, const Regex *left,
                            const Regex *right)
{
    uint64_t size = (uint64_t)1 + (left ? left->size : 0) + (right ? right->size : 0);
    Regex *node = g_new(Regex, 1);
    *node = (Regex){.kind = kind,
                    .matches_empty = matches_empty,
                    .size = MIN(size, UINT32_MAX),
                    .left = left,
                    .right = right};
    return intern(pool, node);
}

RegexPool *regex_pool_new(size_t event_count)
{
    RegexPool *pool = g_new(RegexPool, 1);
    pool->event_count = event_count;
    pool->nodes = g_hash_table_new_full(hash_node, same_node, g_free, nullptr);
    pool->empty = combine(pool, REGEX_EMPTY, true, nullptr, nullptr);
    pool->any_event = regex_events(pool, nullptr, 0, true);
    return pool;
}

void regex_pool_free(RegexPool *pool)
{
    if (!pool)
        return;
    g_hash_table_unref(pool->nodes);
    g_free(pool);
}

const Regex *regex_empty(const RegexPool *pool)
{
    return pool->empty;
}

const Regex *regex_any_event(const RegexPool *pool)
{
    return pool->any_event;
}

const Regex *regex_events(RegexPool *pool, const Event *events, size_t count, bool negated)
{
    g_autofree bool *listed = g_new0(bool, pool->event_count + 1);
    for (size_t index = 0; index < count; index++)
        listed[events[index]] = true;
    Regex *node = g_malloc(sizeof *node + (negated ? pool->event_count : count) * sizeof(Event));
    *node = (Regex){.kind = REGEX_EVENTS, .size = 1};
    for (size_t event = 0; event < pool->event_count; event++)
        if (listed[event] != negated)
            node->events[node->event_count++] = event;
    const Regex *result = intern(pool, node);
    return result->event_count ? result : nullptr;
}

const Regex *regex_sequence(RegexPool *pool, const Regex *left, const Regex *right)
{
    if (!left || !right)
        return nullptr;
    if (left->kind == REGEX_EMPTY)
        return right;
    if (right->kind == REGEX_EMPTY || (left == right && left->kind == REGEX_STAR))
        return left;
    return combine(pool, REGEX_SEQUENCE, left->matches_empty && right->matches_empty, left, right);
}

static const Regex *either_event(RegexPool *pool, const Regex *left, const Regex *right)
{
    size_t count = left->event_count + right->event_count;
    g_autofree Event *events = g_new(Event, count);
    memcpy(events, left->events, left->event_count * sizeof *events);
    memcpy(events + left->event_count, right->events, right->event_count * sizeof *events);
    return regex_events(pool, events, count, false);
}

/* An expression as a sequence of two, of which one is empty if it is no sequence. */
typedef struct {
    const Regex *shared, *rest;
} Parts;

static Parts split(const RegexPool *pool, const Regex *regex, bool at_front)
{
    if (regex->kind != REGEX_SEQUENCE)
        return (Parts){regex, pool->empty};
    return at_front ? (Parts){regex->left, regex->right} : (Parts){regex->right, regex->left};
}

const Regex *regex_either(RegexPool *pool, const Regex *left, const Regex *right)
{
    if (!left || left == right || (left->kind == REGEX_EMPTY && right && right->matches_empty))
        return right;
    if (!right || (right->kind == REGEX_EMPTY && left->matches_empty))
        return left;
    if (left->kind == REGEX_EMPTY)
        return combine(pool, REGEX_EITHER, true, right, left);
    if (left->kind == REGEX_EVENTS && right->kind == REGEX_EVENTS)
        return either_event(pool, left, right);
    Parts one = split(pool, left, true), other = split(pool, right, true);
    if (one.shared == other.shared)
        return regex_sequence(pool, one.shared, regex_either(pool, one.rest, other.rest));
    one = split(pool, left, false);
    other = split(pool, right, false);
    if (one.shared == other.shared)
        return regex_sequence(pool, regex_either(pool, one.rest, other.rest), one.shared);
    return combine(pool, REGEX_EITHER, left->matches_empty || right->matches_empty, left, right);
}

const Regex *regex_star(RegexPool *pool, const Regex *inner)
{
    if (!inner || inner->kind == REGEX_EMPTY)
        return pool->empty;
    return inner->kind == REGEX_STAR ? inner : combine(pool, REGEX_STAR, true, inner, nullptr);
}
