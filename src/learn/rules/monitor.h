/* Rules as the source of a C monitor that needs no heap and no library. */
#pragma once

#include "learn/rules/guard_set.h"
#include "learn/rules/patterns.h"

typedef struct {
    const Alphabet *alphabet;
    const Event *known; /* NO_EVENT for an event that the monitor must not know. */
    const GuardSet *guards;
    const Patterns *patterns; /* May be null. Its rules are numbered after the blocking guards. */
    bool failure_stops;       /* Whether a run that is sure to fail can no longer be blocked. */
    const Explanation *explanation;
} MonitorSource;

void monitor_write(const MonitorSource *source, GString *text);

/* The parts. Each appends functions that the frame calls. */
void monitor_write_guards(const GuardSet *guards, GString *text);
void monitor_write_pattern_fields(const Patterns *patterns, GString *text);
void monitor_write_patterns(const Patterns *patterns, size_t first_rule, GString *text);
