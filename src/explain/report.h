/* The HTML report of an evaluation. That of a model is explain_as_html. */
#pragma once

#include "model/evaluation.h"

/* Appends the whole page. */
void evaluation_append_html(const Evaluation *evaluation, GString *page);

/* A part of both reports: a card with a table of recorded against predicted verdicts. */
void report_add_confusion(GString *page, const char *title, const whyseq_quality *quality);
