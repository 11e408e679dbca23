/* Simulated annealing over trials. */
#pragma once

#include "base/job.h"
#include "learn/rules/search/trials.h"

typedef struct {
    double work;        /* Allowed; see Tallying. */
    double patience;    /* Multiplies the fruitless trials after which a guard is left alone. */
    double temperature; /* At the start; it falls to 0. */
    Donors donors;
} Leg;

/* Walks on from the scorer's draft, and leaves it at the best one met, settled. */
void walk_leg(Scorer *scorer, const Leg *leg, Random *random, const Job *job);
