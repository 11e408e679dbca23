/* Mutations that keep JSON well formed. */
#pragma once

#include "base/json.h"
#include "base/random.h"

/* Changes, repeats or removes one value somewhere inside the object or array. */
void mutate_json(json_t *json, Random *random);
