#include "formats/json_text.h"

bool json_text_open(JsonText *json, Input *input, whyseq_error **error)
{
    size_t length = 0;
    char *text = input_read_all(input, &length, error);
    *json = (JsonText){input, text, text, text ? text + length : NULL, 1};
    return text;
}

void json_text_close(JsonText *json)
{
    g_free(json->text);
}

static void advance(JsonText *json, size_t count)
{
    for (; count > 0; count--)
        json->line += *json->at++ == '\n';
}

char json_text_peek(JsonText *json)
{
    advance(json, strspn(json->at, " \t\r\n"));
    return *json->at;
}

bool json_text_take(JsonText *json, char character)
{
    bool found = json_text_peek(json) == character;
    advance(json, found);
    return found;
}

json_t *json_text_next(JsonText *json, whyseq_error **error)
{
    json_error_t cause;
    json_text_peek(json);
    json_t *value = json_loadb(json->at, MIN((size_t)(json->end - json->at), INT_MAX),
                               JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY | JSON_ALLOW_NUL, &cause);
    if (value)
        advance(json, (size_t)cause.position);
    else
        fail_at(error, json->input, json->line + (uint64_t)MAX(cause.line, 1) - 1,
                "this is not valid JSON: %s", cause.text);
    return value;
}
