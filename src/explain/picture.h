/* Pictures of a model or of one rule. */
#pragma once

#include "explain/overview.h"

/* Appends an <svg> element that Graphviz's `dot` draws of one rule, or with null of the whole
 * model. `overview->finite` must have that automaton. Returns its number of states; or 0, with
 * WHYSEQ_ERROR_SYSTEM if `dot` fails and WHYSEQ_ERROR_LIMIT if there are too many. */
uint32_t picture_append_svg(const Overview *overview, const RankedRule *rule, GString *svg,
                            whyseq_error **error);
