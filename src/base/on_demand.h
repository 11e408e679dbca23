/* Libraries that few commands need. They are loaded on first use, because each one that is linked
 * costs every command memory and time.
 *
 * A library is given by a macro that applies its argument to the name of each function wanted:
 *
 *     #define EXPAT(each) each(XML_Parse) each(XML_ParserFree)
 *     struct { EXPAT(POINTER_TO) } expat;
 *     load_library("libexpat.so.1", EXPAT(NAME_OF), &expat, error);
 */
#pragma once

#include "base/error.h"

#define POINTER_TO(function) typeof(function) *(function);
#define NAME_OF(function) #function "\0"

/* Fills a struct of function pointers. The library stays loaded. */
bool load_library(const char *file, const char *names, void *pointers, whyseq_error **error);
