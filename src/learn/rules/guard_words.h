/* Guards in plain words. */
#pragma once

#include "learn/rules/guard_set.h"

/* Adds the blocking guards, in their order, as sentences such as "paste needs copy or cut since the
 * last clear"; and a note for each register that they call by a label. */
void guard_set_explain(const GuardSet *set, const Alphabet *alphabet, Explanation *explanation);
