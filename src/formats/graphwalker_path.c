/* GraphWalker's offline output: {"currentElementName":"e_Open"} a line, and one run a file. */
#include "formats/json_text.h"
#include "formats/walk.h"

static bool take_element(JsonText *json, Walk *walk, whyseq_error **error)
{
    const Token *element = json_text_next(json, error);
    if (!element)
        return false;
    Word name = token_name(token_member(element, "currentElementName"), json->scratch);
    Word id = token_raw(token_member(element, "currentElementID"));
    /* Version 3 writes no more than this for an edge with no name. */
    bool unnamed = token_is_object(element) &&
                   (element->extent == 1 || id.text ||
                    (token_member(element, "modelName") && !token_member(element, "name")));
    if (!name.text && !unnamed)
        return json_text_fail(json, element,
                              "there is no \"currentElementName\", so this is not a step of "
                              "`graphwalker offline`; remove it",
                              error);
    return walk_append(walk, name, id, false, error) ||
           fail_within_line(error, json->reading->input, json_text_line(json, element));
}

static bool take_path(JsonText *json, whyseq_error **error)
{
    g_autoptr(Walk) walk = walk_new(json->reading);
    while (json_text_has_more(json))
        if (!take_element(json, walk, error))
            return false;
    g_autofree char *id = input_stem(json->reading->input);
    return walk_add_run(walk, (Run){.line = 1, .id = id}, error);
}

static bool read_path(const Reading *reading, whyseq_error **error)
{
    return json_text_read(reading, take_path, error);
}

static bool recognise(const char *start, size_t length)
{
    return sample_has_key(start, length, '{', "currentElementName");
}

const Format graphwalker_format = {
    .name = "graphwalker",
    .extensions = ".json .jsonl .ndjson",
    .recognise = recognise,
    .read = read_path,
};
