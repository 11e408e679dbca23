/* A file of JSON values, parsed one at a time so that long lists need little memory. */
#pragma once

#include "base/json.h"
#include "formats/format.h"
#include "formats/words.h"

typedef struct {
    const Input *input;
    char *text;
    const char *at, *end;
    uint64_t line; /* Of `at`. */
} JsonText;

bool json_text_open(JsonText *json, Input *input, whyseq_error **error);
void json_text_close(JsonText *json);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JsonText, json_text_close)

/* Skips white space and returns the next character, or NUL at the end. */
char json_text_peek(JsonText *json);
/* Consumes `character` if it is next. */
bool json_text_take(JsonText *json, char character);
json_t *json_text_next(JsonText *json, whyseq_error **error);

/* The member as text, or NULL. */
static inline const char *json_member_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}
