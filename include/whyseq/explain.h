/* Reading a model: its rules with their evidence, pictures, a report and a C monitor. */
#ifndef WHYSEQ_EXPLAIN_H
#define WHYSEQ_EXPLAIN_H

#include "whyseq/model.h"

/** The settings of whyseq_explain: `to`, `rule` and `states`. */
WHYSEQ_API const whyseq_option *whyseq_explain_options(void);

/** Writes what the model learned, as text, json, regex, dot, svg, html or c.
 *
 * Where a model combines others and the whole has no such form, the form is that of its readable
 * part, and a note through `control` says so. Fails, having written nothing, with
 * WHYSEQ_ERROR_UNSUPPORTED if no part has the form, with WHYSEQ_ERROR_LIMIT if it is too large,
 * and with WHYSEQ_ERROR_SYSTEM if `svg` cannot run Graphviz's `dot` or `control` stops it; `html`
 * then goes without pictures. Every model has text, json and html. Write errors are left on the
 * stream. Time: linear in the rules, plus that of `dot`. */
WHYSEQ_API bool whyseq_explain(const whyseq_model *model, const whyseq_settings *settings,
                               const whyseq_control *control, FILE *stream, whyseq_error **error);

#endif
