/* For the comparison functions that sorting takes. */
#pragma once

/* -1, 0 or 1, which sorts upwards. Evaluates its arguments twice. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))
