/* A block of a run file, split into words that are looked up, in loops that hardly branch. */
#pragma once

#include "formats/word_table.h"
#include "runs/dataset.h"

typedef uint16_t Place; /* Of a byte or a word. */
typedef Place Places __attribute__((vector_size(8 * sizeof(Place)), aligned(sizeof(Place))));

enum {
    MOST_SCANNED_BYTES = UINT16_MAX,
    SPARE_WORDS = 64, /* Loops take whole vectors. */
    MOST_WORDS = MOST_SCANNED_BYTES + 1 + SPARE_WORDS
};

/* Every gap ends a word, so two in a row make an empty one. */
typedef struct {
    Places places_of_bits[256];
    WordTable table;
    const char *text;
    size_t word_count, line_count;
    Meaning *meanings; /* Each word's. They are in the data set, so that runs can point at them. */
    /* A bit for each word, little-endian: whether it had a mark, or else is no plain event. */
    uint64_t marks[MOST_WORDS / 64], notables[MOST_WORDS / 64];
    Place starts[MOST_WORDS];    /* Of each word, and of the one after the last. */
    Place line_ends[MOST_WORDS]; /* 0, then for each line the word after its last. */
} WordScan;

WordScan *word_scan_new(void);
void word_scan_free(WordScan *scan);

/* Takes in whole lines, followed by LINE_PADDING. False if they are all left to the general parser.
 * The meanings are kept in `runs`, which must not be cleared while the scan is in use. */
bool word_scan_fill(WordScan *scan, const char *text, size_t length, Dataset *runs);
