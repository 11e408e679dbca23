/* Guards in plain words. */
#pragma once

#include "learn/rules/guard_set.h"

/* "paste needs copy or cut since the last clear". Release it with g_free. */
char *guard_sentence(const GuardSet *set, const Guard *guard, const Alphabet *alphabet);

/* Adds the blocking guards, in their order. */
void guard_set_explain(const GuardSet *set, const Alphabet *alphabet, Explanation *explanation);
