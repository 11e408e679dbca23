/* Pictures of a model or of one rule. */
#pragma once

#include "explain/overview.h"

/* Appends an <svg> element that Graphviz's `dot` draws of one rule, or with NULL of the whole
 * model. `overview->finite` must have that automaton. Fails with WHYSEQ_ERROR_SYSTEM if `dot` does,
 * and with WHYSEQ_ERROR_LIMIT if the automaton is too large. */
bool picture_append_svg(const Overview *overview, const RankedRule *rule, GString *svg,
                        whyseq_error **error);
