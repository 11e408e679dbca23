/* The frame and parts of a report: one HTML page with no script and no outside file. */
#pragma once

#include <glib.h>

/* Appends HTML or SVG. The format is markup; whatever the arguments hold stays text. */
void markup(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

void page_begin(GString *page, const char *title);
void page_end(GString *page);
/* One headline figure, to go inside <div class="tiles">. */
void page_add_tile(GString *page, const char *value, const char *meaning);
/* A list of sentences, or nothing if there are none. */
void page_add_sentences(GString *page, const GPtrArray *sentences);
/* An <svg> element, with a link that saves it as `name`.svg. */
void page_add_figure(GString *page, const GString *svg, const char *name);
