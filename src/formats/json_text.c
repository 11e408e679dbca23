#include "formats/json_text.h"

static uint64_t line_at(JsonText *json, const char *place)
{
    if (place > json->counted) {
        json->line += count_lines(json->counted, (size_t)(place - json->counted));
        json->counted = place;
    }
    return json->line;
}

uint64_t json_text_line(JsonText *json, const Token *token)
{
    return line_at(json, token ? token->text : json->window.at);
}

bool json_text_fail(JsonText *json, const Token *token, const char *cause, whyseq_error **error)
{
    return fail_at(error, json->reading->input, json_text_line(json, token), "%s", cause);
}

/* False if there was no more to read. */
static bool read_more(JsonText *json)
{
    Window *window = &json->window;
    if (window->is_last)
        return false;
    line_at(json, window->at);
    if (check_not_cancelled(json->reading, &json->error))
        input_slide(json->reading->input, window, &json->error);
    else
        window_close(window);
    json->counted = window->at;
    return true;
}

bool json_text_has_more(JsonText *json)
{
    Window *window = &json->window;
    do {
        while (window->at < window->end && g_ascii_isspace(*window->at))
            window->at++;
    } while (window->at == window->end && read_more(json));
    return window->at < window->end;
}

bool json_text_take(JsonText *json, char character)
{
    bool found = json_text_has_more(json) && *json->window.at == character;
    json->window.at += found;
    return found;
}

const Token *json_text_next(JsonText *json, whyseq_error **error)
{
    for (;;) {
        whyseq_error *cause = nullptr;
        const char *at = json->window.at;
        const Token *value = json_tokenise(&at, json->window.end, &json->tokens, &cause);
        if (at == json->window.end && read_more(json)) {
            whyseq_error_free(cause);
            continue;
        }
        json->window.at = at;
        if (!value) {
            fail_with(error, cause);
            fail_within_line(error, json->reading->input, line_at(json, at));
        }
        return value;
    }
}

bool json_text_read(const Reading *reading, bool (*take)(JsonText *json, whyseq_error **error),
                    whyseq_error **error)
{
    g_autoptr(GString) scratch = g_string_new(nullptr);
    g_autoptr(whyseq_error) cause = nullptr;
    JsonText json = {reading, .line = 1, .scratch = scratch};
    read_more(&json);
    bool taken = !json_text_has_more(&json) || take(&json, &cause);
    growth_clear(&json.tokens);
    if (json.error)
        return fail_with(error, json.error);
    return taken || fail_with(error, g_steal_pointer(&cause));
}

bool sample_has_key(const char *start, size_t length, char opener, const char *key)
{
    Word sample = word_trimmed((Word){start, length});
    if (sample.length == 0 || *sample.text != opener)
        return false;
    g_autofree char *text = g_strndup(sample.text, sample.length);
    size_t key_length = strlen(key);
    for (const char *quote = text; (quote = strchr(quote, '"')); quote++) {
        if (g_ascii_strncasecmp(quote + 1, key, key_length) != 0 || quote[1 + key_length] != '"')
            continue;
        const char *rest = quote + key_length + 2;
        if (rest[strspn(rest, " \t\r\n")] == ':')
            return true;
    }
    return false;
}
