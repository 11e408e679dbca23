/* An oracle that never passes the same question on twice. */
#pragma once

#include "model/oracle.h"

/* Also answers every continuation of a blocked step. Runs are kept as 61-bit hashes, so memory does
 * not grow with their length. The first answer to a run stands. */
typedef struct {
    Oracle oracle;
    Oracle *inner;
    uint64_t *entries;
    size_t capacity;
    size_t count;
    bool knows_blocked_steps;
} OracleCache;

OracleCache oracle_cache(Oracle *inner);
void oracle_cache_clear(OracleCache *cache);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OracleCache, oracle_cache_clear)

/* Stores a recorded verdict. With `prefixes_pass`, so does the run cut after any available step. */
bool oracle_cache_teach(OracleCache *cache, const Run *run, bool prefixes_pass,
                        whyseq_error **error);
