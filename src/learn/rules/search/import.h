/* Copying rules, with the registers that they read, between drafts of one focus. */
#pragma once

#include "learn/rules/search/draft.h"

typedef struct {
    Draft *draft;
    const Draft *donor;
    uint8_t places[DRAFT_REGISTERS]; /* Of the donor's registers in `draft`, from 1; or 0. */
} Import;

/* Makes rules of the donor read registers of the draft, which gains those that it has no equal of.
 * Fails if the draft is full. */
bool import_rules(Import *import, DraftRule *rules, unsigned count);
