/* AltWalker's list of steps, which is one run. A path report also gives each step's status. */
#include "formats/json_text.h"
#include "formats/walk.h"

static const char expectation[] =
    "AltWalker's steps are a list of objects, each with a \"name\" and "
    "perhaps a \"status\" of true or false";

static bool is_fixture(Word name)
{
    return word_is(name, "setUpRun") || word_is(name, "tearDownRun") ||
           word_is(name, "setUpModel") || word_is(name, "tearDownModel") ||
           word_is(name, "beforeStep") || word_is(name, "afterStep");
}

static bool take_step(JsonText *json, Walk *walk, Run *run, whyseq_error **error)
{
    const Token *step = json_text_next(json, error);
    if (!step)
        return false;
    const Token *status = token_member(step, "status");
    Word name = token_name(token_member(step, "name"), json->scratch);
    Word id = token_raw(token_member(step, "id"));
    bool failed = token_says(status, "false");
    if ((!name.text && !id.text) || (status && !failed && !token_says(status, "true")))
        return json_text_fail(json, step, expectation, error);
    if (status && run->verdict == WHYSEQ_UNKNOWN)
        run->verdict = WHYSEQ_PASS;
    if (is_fixture(name) && failed)
        run->verdict = WHYSEQ_FAIL;
    return is_fixture(name) || walk_append(walk, name, id, failed, error) ||
           fail_within_line(error, json->reading->input, json_text_line(json, step));
}

static bool take_list(JsonText *json, Walk *walk, Run *run, whyseq_error **error)
{
    if (!json_text_take(json, '['))
        return json_text_fail(json, nullptr, expectation, error);
    run->line = json_text_line(json, nullptr);
    if (json_text_take(json, ']'))
        return true;
    do {
        if (!take_step(json, walk, run, error))
            return false;
    } while (json_text_take(json, ','));
    return json_text_take(json, ']') ||
           json_text_fail(json, nullptr, "the JSON is cut short, or lacks a comma or ]", error);
}

static bool take_lists(JsonText *json, whyseq_error **error)
{
    g_autoptr(Walk) walk = walk_new(json->reading);
    g_autofree char *stem = input_stem(json->reading->input);
    for (bool first = true; json_text_has_more(json); first = false) {
        Run run = {};
        if (!take_list(json, walk, &run, error))
            return false;
        run.id = first && !json_text_has_more(json) ? stem : nullptr;
        if (!walk_add_run(walk, run, error))
            return false;
    }
    return true;
}

static bool read_steps(const Reading *reading, whyseq_error **error)
{
    return json_text_read(reading, take_lists, error);
}

static bool recognise(const char *start, size_t length)
{
    return sample_has_key(start, length, '[', "modelName");
}

const Format altwalker_format = {
    .name = "altwalker",
    .extensions = ".json",
    .recognise = recognise,
    .read = read_steps,
};
