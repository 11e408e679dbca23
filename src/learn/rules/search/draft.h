/* The registers and guards of one focus, in the plain form that the search edits and copies. */
#pragma once

#include "learn/rules/guard_set.h"
#include "learn/rules/search/focus.h"

constexpr int DRAFT_REGISTERS = 64;
constexpr int MAX_RULES = 10;

/* Events are numbered within the focus. A Test whose index is PREVIOUS + event reads a flag that
 * every draft has for free: whether that event was the previous step. */
#define PREVIOUS DRAFT_REGISTERS

typedef struct {
    uint8_t top, start, usual;
    Members events; /* Those that have an effect. */
    Effect effects[FOCUS_EVENTS];
} DraftRegister;

typedef struct {
    uint32_t test_count;
    Test tests[MAX_TESTS];
} DraftRule;

/* Each try of an event belongs to the first of its rules that matches, or to the remainder. */
typedef struct {
    uint32_t rule_count;
    DraftRule rules[MAX_RULES];
} DraftGuard;

/* Conditions may read any register but never form a cycle. */
typedef struct {
    Members used;
    DraftRegister registers[DRAFT_REGISTERS];
    DraftGuard guards[FOCUS_EVENTS];
} Draft;

static inline bool tests_equal(Test left, Test right)
{
    return left.index == right.index && left.level == right.level && left.below == right.below;
}

/* The register that a test reads, as a set: empty for the previous event. */
static inline Members test_source(Test test)
{
    return test.index < PREVIOUS ? only(test.index) : 0;
}

static inline Effect plain_effect(unsigned event, Operation operation)
{
    return (Effect){event, operation, operation};
}

/* The flag that a test of the previous event reads. */
DraftRegister draft_previous(Test test);
Effect draft_effect(const DraftRegister *target, unsigned event);
void draft_set_effect(DraftRegister *target, Effect effect);
/* Changes the range, and respells the operations that then mean the same as a plainer one. */
void draft_set_range(DraftRegister *target, unsigned start, unsigned top);
/* Restores the plainest spelling after a condition was edited in place. */
void draft_respell(Draft *draft);
/* The operations that differ for this register, as a set. */
Members draft_operations(const DraftRegister *target);

/* The new register's number, or -1 if the draft is full. */
int draft_add_register(Draft *draft, const DraftRegister *added);
/* Drops the register, and the tests and conditions that read it. */
void draft_remove_register(Draft *draft, unsigned index);
/* Drops the registers that no guard depends on. */
void draft_remove_unused(Draft *draft, Members guarded);
void draft_insert_rule(DraftGuard *guard, unsigned place, const DraftRule *rule);
void draft_remove_rule(DraftGuard *guard, unsigned rule);
/* Drops the rule too if that was its only test. */
void draft_remove_test(DraftGuard *guard, unsigned rule, unsigned test);

/* The registers that are read directly. */
Members register_sources(const DraftRegister *target);
Members guard_sources(const DraftGuard *guard);
/* `registers`, and all that they depend on. */
Members draft_upstream(const Draft *draft, Members registers);
/* The register, and all that depend on it. */
Members draft_downstream(const Draft *draft, unsigned index);
/* Those of `guarded` that read any of `registers` directly. */
Members draft_readers(const Draft *draft, Members guarded, Members registers);
/* Pointers to each test and condition that reads the register. */
GPtrArray *draft_tests_of(Draft *draft, unsigned index);
