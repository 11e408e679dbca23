/* The HTML report of an evaluation. That of a model is explain_as_html. */
#pragma once

#include "model/evaluation.h"

void evaluation_write_html(const Evaluation *evaluation, FILE *stream);
/* The page's first plot alone. */
void evaluation_write_svg(const Evaluation *evaluation, FILE *stream);

/* A part of both reports: a card with a table of recorded against predicted verdicts. */
void report_add_confusion(GString *page, const char *title, const whyseq_quality *quality);
