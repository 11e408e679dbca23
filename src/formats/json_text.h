/* A file of JSON values, taken one at a time so that long lists need little memory. */
#pragma once

#include "formats/format.h"
#include "formats/json_tokens.h"

typedef struct {
    const Reading *reading;
    Window window;
    const char *counted; /* Lines are counted only as far as anyone has asked. */
    uint64_t line;       /* Of `counted`. */
    Growth tokens;
    GString *scratch;    /* For token_text. */
    whyseq_error *error; /* Of reading the file, which then seems to end. */
} JsonText;

/* Calls `take` at the start of the file, unless it is empty. */
bool json_text_read(const Reading *reading, bool (*take)(JsonText *json, whyseq_error **error),
                    whyseq_error **error);

/* Skips white space and says whether anything follows. */
bool json_text_has_more(JsonText *json);
/* Consumes `character` if it is next. */
bool json_text_take(JsonText *json, char character);
/* The next value. It lasts until the text is next moved. */
const Token *json_text_next(JsonText *json, whyseq_error **error);

/* The line of a token of the last value, or with null of the place reached. Ask in order. */
uint64_t json_text_line(JsonText *json, const Token *token);
/* Raises an input error at that line. */
bool json_text_fail(JsonText *json, const Token *token, const char *cause, whyseq_error **error);

/* For recognising a format: whether the text opens with `opener` and has the key. */
bool sample_has_key(const char *start, size_t length, char opener, const char *key);
