/* AltWalker's list of steps, which is one run. A path report also gives each step's status. */
#include "formats/json_text.h"
#include "formats/walk.h"

static bool is_fixture(const char *name)
{
    static const char *const fixtures[] = {
        "setUpRun", "tearDownRun", "setUpModel", "tearDownModel", "beforeStep", "afterStep", NULL};
    return name && g_strv_contains(fixtures, name);
}

static bool add_steps(const json_t *steps, Run run, const Reading *reading, whyseq_error **error)
{
    g_autoptr(GArray) walk = walk_new();
    bool valid = json_is_array(steps);
    for (size_t index = 0; valid && index < json_array_size(steps); index++) {
        const json_t *step = json_array_get(steps, index),
                     *status = json_object_get(step, "status");
        const char *name = json_member_text(step, "name");
        valid = (name || json_object_get(step, "id")) && (!status || json_is_boolean(status));
        if (status && run.verdict == WHYSEQ_UNKNOWN)
            run.verdict = WHYSEQ_PASS;
        if (!is_fixture(name))
            walk_append(walk, name, json_is_false(status));
        else if (json_is_false(status))
            run.verdict = WHYSEQ_FAIL;
    }
    if (!valid)
        return fail_at(
            error, reading->input, run.line,
            "AltWalker's steps are a list of objects, each with a \"name\" and perhaps a "
            "\"status\" of true or false");
    return walk_add_run(walk, run, reading, error);
}

static bool read_steps(const Reading *reading, whyseq_error **error)
{
    g_auto(JsonText) text = {0};
    if (!json_text_open(&text, reading->input, error))
        return false;
    g_autofree char *stem = input_stem(reading->input);
    for (bool first = true; json_text_peek(&text); first = false) {
        Run run = {.line = text.line};
        g_autoptr(json_t) steps = json_text_next(&text, error);
        run.id = first && !json_text_peek(&text) ? stem : NULL;
        if (!steps || !add_steps(steps, run, reading, error))
            return false;
    }
    return true;
}

static bool recognise(const char *start, size_t length)
{
    return sample_opens_with(start, length, "[", "\"modelName\"");
}

const Format altwalker_format = {
    .name = "altwalker",
    .extensions = ".json",
    .recognise = recognise,
    .read = read_steps,
};
