/* Tables with an event a row. Cases may be interleaved, so the rows are held until the end. */
#pragma once

#include "formats/csv_rows.h"

typedef struct EventLog EventLog;

EventLog *event_log_new(const Reading *reading);
void event_log_free(EventLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventLog, event_log_free)

bool event_log_add(EventLog *log, const TableRow *row, whyseq_error **error);
/* Adds a run for each case, in the order of their first rows. */
bool event_log_finish(EventLog *log, whyseq_error **error);
