/* Crediting tests and runs with the targets that they cover. */
#pragma once

#include "runs/dataset.h"
#include "suite/cover.h"

/* Closes the targets that the path covers, and returns how many of them were open. */
size_t credit_path(Cover *cover, const GArray *path);
/* Closes those that the runs' executed steps covered. */
void credit_executed(Cover *cover, const Dataset *runs);
/* Opens those that the runs would cover if every step ran. */
void open_planned(Cover *cover, const Dataset *runs);
