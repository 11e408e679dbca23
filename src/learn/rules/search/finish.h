/* Choosing, among drafts that fit the cases equally, the one that reads and extrapolates best. */
#pragma once

#include "learn/rules/search/scorer.h"

/* Flags start off, counters count up from a floor, and a ceiling that no case shows is lifted. */
void finish_draft(Scorer *scorer);
