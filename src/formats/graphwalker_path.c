/* GraphWalker's offline output: {"currentElementName":"e_Open"} a line, and one run a file. */
#include "formats/json_text.h"
#include "formats/walk.h"

static bool read_path(const Reading *reading, whyseq_error **error)
{
    g_auto(JsonText) text = {0};
    if (!json_text_open(&text, reading->input, error))
        return false;
    g_autoptr(GArray) walk = walk_new();
    while (json_text_peek(&text)) {
        uint64_t line = text.line;
        g_autoptr(json_t) element = json_text_next(&text, error);
        if (!element)
            return false;
        const char *name = json_member_text(element, "currentElementName");
        bool unnamed = json_is_object(element) && (json_object_size(element) == 0 ||
                                                   json_object_get(element, "currentElementID"));
        if (!name && !unnamed)
            return fail_at(error, reading->input, line,
                           "there is no \"currentElementName\", so this is not a step of "
                           "`graphwalker offline`");
        walk_append(walk, name, false);
    }
    g_autofree char *id = input_stem(reading->input);
    return walk->len == 0 || walk_add_run(walk, (Run){.line = 1, .id = id}, reading, error);
}

static bool recognise(const char *start, size_t length)
{
    return sample_opens_with(start, length, "{", "\"currentElementName\":");
}

const Format graphwalker_format = {
    .name = "graphwalker",
    .extensions = ".json .jsonl .ndjson",
    .recognise = recognise,
    .read = read_path,
};
