/* What the kinds of trial share. */
#pragma once

#include "learn/rules/search/trials.h"

typedef struct {
    Scorer *scorer;
    Draft *draft;
    unsigned event;
    DraftGuard *guard;
    Random *random;
    const Donors *donors;
    double before; /* The total when the trial began. */
    Pool pool;
} Trial;

constexpr int NOTHING = -1;

bool by_chance(Trial *trial, double chance);
/* Whether more climbing may yet make the trial a gain. */
bool is_within(const Trial *trial, double loss);
/* A random member, or NOTHING. */
int pick_member(Trial *trial, Members members);
/* A register on which the trial's guard depends, or NOTHING. */
int pick_upstream(Trial *trial);
/* For slow trials. Every guard that depends on a register gives it turns, and makes each slower. */
int pick_upstream_seldom(Trial *trial);
/* A test of one of `registers`, or of the previous event. */
Test pick_test(Trial *trial, Members registers);
DraftRule *pick_rule(Trial *trial);
/* Climbs on each of `guards`, offering tests of `registers` and of the events `previous`. */
void refit_guards(Trial *trial, Members guards, Members registers, Members previous);
/* Adds a register that does little or nothing yet, and a test of it. */
bool add_seed(Trial *trial, Test *test);
/* Climbs on that register, once something reads it. */
void grow_seed(Trial *trial, unsigned index);

/* The kinds. Each returns the register that it changed most, or NOTHING. */
int invent_test(Trial *trial);
int borrow_test(Trial *trial);
int fork_register(Trial *trial);
int split_register(Trial *trial);
int rebuild_guard(Trial *trial);
int invent_condition(Trial *trial);
int borrow_condition(Trial *trial);
int drop_register(Trial *trial);
int merge_registers(Trial *trial);
int shake_register(Trial *trial);
int extend_family(Trial *trial);
int vary_family(Trial *trial);
int import_guards(Trial *trial);
int import_rule(Trial *trial);
