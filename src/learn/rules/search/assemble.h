/* Joining the drafts of all focuses into one guard set. */
#pragma once

#include "learn/rules/search/draft.h"

typedef struct Assembly Assembly;

Assembly *assembly_new(size_t event_count);
/* Adds a draft. Equal registers are stored once. */
void assembly_add(Assembly *assembly, const Focus *focus, const Draft *draft);
/* Frees the assembly. The guards of an event have falling chances, in the order of its rules. */
GuardSet *assembly_finish(Assembly *assembly);
