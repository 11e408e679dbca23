#include "model/oracle_cache.h"

#include "base/random.h"

/* An entry is a key with these in its low bits, or 0. No verdict means "being asked". */
constexpr uint64_t VERDICT_BITS = UINT64_C(3);
constexpr uint64_t BLOCKED_HERE = UINT64_C(4);
constexpr uint64_t KEY_BITS = ~UINT64_C(7);

constexpr uint64_t EMPTY_RUN_HASH = UINT64_C(0x9e3779b97f4a7c15);

static uint64_t extend_hash(uint64_t hash, Event event)
{
    return mix_bits(hash + EMPTY_RUN_HASH + event);
}

static uint64_t *entry_for(const OracleCache *cache, uint64_t hash)
{
    size_t slot = (hash >> 3) & (cache->capacity - 1);
    while (cache->entries[slot] && ((cache->entries[slot] ^ hash) & KEY_BITS))
        slot = (slot + 1) & (cache->capacity - 1);
    return &cache->entries[slot];
}

static bool make_room(OracleCache *cache, size_t extra, whyseq_error **error)
{
    if (2 * (cache->count + extra) < cache->capacity)
        return true;
    OracleCache old = *cache;
    size_t capacity = (size_t)1 << g_bit_storage(2 * (cache->count + extra) + 1024);
    uint64_t *entries = allocate_large(capacity, sizeof *entries, "the answered queries", error);
    if (!entries)
        return false;
    cache->entries = entries;
    cache->capacity = capacity;
    for (size_t slot = 0; slot < old.capacity; slot++)
        if (old.entries[slot])
            *entry_for(cache, old.entries[slot]) = old.entries[slot];
    g_free(old.entries);
    return true;
}

static void store(OracleCache *cache, uint64_t hash, uint64_t answer)
{
    uint64_t *entry = entry_for(cache, hash);
    cache->count += !*entry;
    if (!(*entry & VERDICT_BITS) || (*entry & VERDICT_BITS) == (answer & VERDICT_BITS))
        *entry |= (hash & KEY_BITS) | answer;
}

/* Stores an answered query. `prefixes` is the verdict of the prefixes that have none of their own.
 */
static bool remember(OracleCache *cache, const Query *query, whyseq_verdict prefixes,
                     whyseq_error **error)
{
    bool marked = query_blocked_step(query) > 0;
    size_t length = marked ? query->step : query->length;
    uint64_t hash = EMPTY_RUN_HASH;
    for (size_t index = 0; index < length; index++) {
        whyseq_verdict verdict = prefixes;
        if (index && query->prefix_verdicts)
            verdict = query->prefix_verdicts[index - 1] & VERDICT_BITS;
        if (verdict) {
            if (!make_room(cache, 1, error))
                return false;
            store(cache, hash, verdict);
        }
        hash = extend_hash(hash, query->events[index]);
    }
    if (!make_room(cache, 2, error))
        return false;
    store(cache, hash, query->verdict | (marked ? BLOCKED_HERE : 0));
    /* The whole run too, in case an earlier answer says that the step is available. */
    for (size_t index = length; index < query->length; index++)
        hash = extend_hash(hash, query->events[index]);
    store(cache, hash, query->verdict);
    cache->knows_blocked_steps |= marked;
    return true;
}

/* Answers the query if it can, and returns the hash of what decides it. */
static uint64_t recall(const OracleCache *cache, Query *query)
{
    uint64_t hash = EMPTY_RUN_HASH;
    for (size_t index = 0; index < query->length; index++) {
        hash = extend_hash(hash, query->events[index]);
        if (cache->knows_blocked_steps && (*entry_for(cache, hash) & BLOCKED_HERE)) {
            query->step = index + 1;
            break;
        }
    }
    query->verdict = *entry_for(cache, hash) & VERDICT_BITS;
    return hash;
}

static bool answer_cached(Oracle *oracle, Query *queries, size_t count, whyseq_error **error)
{
    OracleCache *cache = (OracleCache *)oracle;
    if (!make_room(cache, count, error))
        return false;
    g_autofree Query *misses = g_new(Query, count);
    size_t miss_count = 0;
    for (size_t index = 0; index < count; index++) {
        uint64_t hash = recall(cache, &queries[index]);
        if (!*entry_for(cache, hash)) {
            store(cache, hash, WHYSEQ_UNKNOWN);
            misses[miss_count++] = queries[index];
        }
    }
    if (miss_count && !cache->inner->answer(cache->inner, misses, miss_count, error))
        return false;
    for (size_t index = 0; index < miss_count; index++)
        if (misses[index].verdict && !remember(cache, &misses[index], WHYSEQ_UNKNOWN, error))
            return false;
    for (size_t index = 0; index < count; index++)
        if (!queries[index].verdict)
            recall(cache, &queries[index]);
    return true;
}

OracleCache oracle_cache(Oracle *inner)
{
    return (OracleCache){.oracle = {answer_cached}, .inner = inner};
}

void oracle_cache_clear(OracleCache *cache)
{
    g_clear_pointer(&cache->entries, g_free);
}

bool oracle_cache_teach(OracleCache *cache, const Run *run, bool prefixes_pass,
                        whyseq_error **error)
{
    Query query = {run->events, run->length, run->verdict, run->mark};
    prefixes_pass &= run->verdict == WHYSEQ_PASS || (run->verdict == WHYSEQ_BLOCKED && run->mark);
    return !run->verdict ||
           remember(cache, &query, prefixes_pass ? WHYSEQ_PASS : WHYSEQ_UNKNOWN, error);
}
