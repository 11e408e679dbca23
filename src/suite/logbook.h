/* What a live system has answered, prefix by prefix. */
#pragma once

#include "runs/run.h"

typedef struct Logbook Logbook;

Logbook *logbook_new(void);
void logbook_free(Logbook *logbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Logbook, logbook_free)

/* Enters a run with any verdict. False if that contradicts an earlier entry. */
bool logbook_add(Logbook *logbook, const Run *run);
/* Whether these events were entered, or start with steps that end in a block. If so, sets the
 * verdict and mark that were entered first. */
bool logbook_recall(const Logbook *logbook, Run *run);
