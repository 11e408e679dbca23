/* What trained patterns consist of. */
#pragma once

#include <math.h>

#include "learn/rules/patterns.h"
#include "learn/rules/patterns/watch.h"

/* Votes are whole numbers, so that an exported monitor gets the same sums. */
constexpr int VOTES_PER_LOG_ODDS = 4096;
constexpr int MAX_VOTES = 1 << 20;

/* A training run on which the vote is outweighed by what that very run did. */
typedef struct {
    uint64_t digest;
    int32_t votes;
} Precedent;

/* A run fails if `bias` and the weights of the rules that fire come to at least `threshold`. */
typedef struct {
    RuleBook *book;
    int32_t *weights;
    int32_t bias, threshold;
    Precedent *precedents; /* In order of digest. */
    size_t precedent_count;
} Vote;

/* A listed rule's record on the training runs. */
typedef struct {
    uint64_t held, exceptions;
    Event *example;
    uint32_t example_length;
} Evidence;

struct Patterns {
    const Alphabet *alphabet;
    RuleBook *list;
    Watch *watch;       /* Of the list. */
    Evidence *evidence; /* One a listed rule. */
    uint64_t bad_runs;
    uint64_t unflagged_runs, missed_runs; /* No listed rule fired; and yet they were bad. */
    Vote *vote;                           /* If there is one it decides, and the list explains. */
};

/* The judgement of a run on which a listed rule, or none, fired. */
Judgement list_judgement(const Patterns *patterns, Firing firing);

/* FNV-1a over event numbers, cut to what a JSON integer holds. */
#define DIGEST_START 0xcbf29ce484222325U
#define DIGEST_FACTOR 0x100000001b3U
uint64_t run_digest(const Run *run);

/* Sets `strongest` to the heaviest rule that fires for failure, or NOT_FIRED. */
int64_t vote_on(const Vote *vote, const Run *run, uint32_t *scratch, int32_t *strongest);
void vote_free(Vote *vote);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vote, vote_free)
int compare_precedents(const void *left, const void *right);
