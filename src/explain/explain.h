/* The forms in which a model can be shown. */
#pragma once

#include "explain/overview.h"

typedef bool (*ExplainWriter)(const Overview *overview, GString *text, whyseq_error **error);

bool explain_as_text(const Overview *overview, GString *text, whyseq_error **error);
bool explain_as_json(const Overview *overview, GString *text, whyseq_error **error);
bool explain_as_regex(const Overview *overview, GString *text, whyseq_error **error);
bool explain_as_dot(const Overview *overview, GString *text, whyseq_error **error);
bool explain_as_svg(const Overview *overview, GString *text, whyseq_error **error);
bool explain_as_html(const Overview *overview, GString *page, whyseq_error **error);
bool explain_as_c(const Overview *overview, GString *text, whyseq_error **error);
