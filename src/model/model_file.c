/* The model file: one JSON object whose last member, "content", is checksummed byte for byte.
 * Bytes rather than values, because JSON libraries differ in how they print a number. */
#include "model/trained.h"

#define FORMAT_NAME "whyseq-model"
#define CONTENT_KEY "\"content\":"
enum {
    FORMAT_VERSION = 1
};

static json_t *counts_to_json(const size_t *counts, size_t length)
{
    json_t *array = json_array();
    for (size_t index = 0; index < length; index++)
        json_array_append_new(array, json_integer((json_int_t)counts[index]));
    return array;
}

static bool counts_from_json(const json_t *array, size_t *counts, size_t length)
{
    for (size_t index = 0; index < length; index++) {
        const json_t *item = json_array_get(array, index);
        if (!json_is_integer(item) || json_integer_value(item) < 0)
            return false;
        counts[index] = (size_t)json_integer_value(item);
    }
    return json_array_size(array) == length;
}

static json_t *events_to_json(const whyseq_model *trained)
{
    json_t *events = json_array();
    for (size_t event = 0; event < alphabet_size(trained->alphabet); event++) {
        const EventTally *tally = &trained->tallies[event];
        json_array_append_new(events, json_pack("{ss sI sI}", "name",
                                                alphabet_name(trained->alphabet, (Event)event),
                                                "tried", (json_int_t)tally->tried, "blocked",
                                                (json_int_t)tally->blocked));
    }
    return events;
}

static bool events_from_json(whyseq_model *trained, const json_t *events, whyseq_error **error)
{
    trained->alphabet = alphabet_new();
    trained->tallies = g_new0(EventTally, json_array_size(events) + 1);
    for (size_t event = 0; event < json_array_size(events); event++) {
        const json_t *item = json_array_get(events, event);
        const char *name = json_string_value(json_object_get(item, "name"));
        int64_t tried = 0, blocked = 0;
        if (!name || event == NO_EVENT ||
            alphabet_add(trained->alphabet, name, strlen(name), nullptr) != event)
            return fail_field(error, "name");
        if (!field_integer(item, "tried", 0, INT64_MAX, &tried, error) ||
            !field_integer(item, "blocked", 0, tried, &blocked, error))
            return false;
        trained->tallies[event] = (EventTally){(uint64_t)tried, (uint64_t)blocked};
    }
    return json_is_array(events) || fail_field(error, "events");
}

static json_t *settings_to_json(const whyseq_settings *settings)
{
    json_t *object = json_object();
    for (size_t index = 0; index < settings_count(settings); index++) {
        const char *key = settings_key(settings, index);
        json_object_set_new(object, key, json_string(whyseq_settings_get(settings, key)));
    }
    return object;
}

static bool settings_from_json(whyseq_model *trained, json_t *object, whyseq_error **error)
{
    const char *key;
    json_t *value;
    trained->settings = whyseq_settings_new();
    json_object_foreach (object, key, value) {
        if (!json_is_string(value))
            return fail_field(error, key);
        whyseq_settings_set(trained->settings, key, json_string_value(value));
    }
    return true;
}

static json_t *quality_to_json(const whyseq_quality *quality)
{
    json_t *confusion = json_array();
    for (size_t row = 0; row < WHYSEQ_VERDICT_COUNT; row++)
        json_array_append_new(confusion,
                              counts_to_json(quality->confusion[row], WHYSEQ_VERDICT_COUNT));
    return json_pack("{so sI sI}", "confusion", confusion, "steps_compared",
                     (json_int_t)quality->steps_compared, "steps_right",
                     (json_int_t)quality->steps_right);
}

static bool quality_from_json(whyseq_quality *quality, const json_t *json, whyseq_error **error)
{
    for (size_t row = 0; row < WHYSEQ_VERDICT_COUNT; row++)
        if (!counts_from_json(json_array_get(json_object_get(json, "confusion"), row),
                              quality->confusion[row], WHYSEQ_VERDICT_COUNT))
            return fail_field(error, "confusion");
    int64_t compared = 0, right = 0;
    if (!field_integer(json, "steps_compared", 0, INT64_MAX, &compared, error) ||
        !field_integer(json, "steps_right", 0, compared, &right, error))
        return false;
    quality->steps_compared = (size_t)compared;
    quality->steps_right = (size_t)right;
    return true;
}

json_t *trained_to_json(const whyseq_model *trained)
{
    return json_pack("{so so sI so so so}", "events", events_to_json(trained), "settings",
                     settings_to_json(trained->settings), "seed", (json_int_t)trained->seed, "runs",
                     counts_to_json(trained->run_counts, WHYSEQ_VERDICT_COUNT), "held_out",
                     quality_to_json(&trained->held_out), "model", model_save(trained->model));
}

whyseq_model *trained_from_json(const json_t *content, Catalog catalog, whyseq_error **error)
{
    g_autoptr(whyseq_model) trained = g_new0(whyseq_model, 1);
    int64_t seed = 0;
    if (!events_from_json(trained, json_object_get(content, "events"), error) ||
        !settings_from_json(trained, json_object_get(content, "settings"), error) ||
        !field_integer(content, "seed", INT64_MIN, INT64_MAX, &seed, error) ||
        !quality_from_json(&trained->held_out, json_object_get(content, "held_out"), error))
        return nullptr;
    if (!counts_from_json(json_object_get(content, "runs"), trained->run_counts,
                          WHYSEQ_VERDICT_COUNT)) {
        fail_field(error, "runs");
        return nullptr;
    }
    trained->seed = (uint64_t)seed;
    Loading loading = {trained->alphabet, catalog};
    trained->model = model_load(json_object_get(content, "model"), &loading, error);
    if (!trained->model)
        return nullptr;
    trained->explanation = model_explain(trained->model);
    return g_steal_pointer(&trained);
}

char *trained_to_text(const whyseq_model *trained)
{
    g_autoptr(json_t) json = trained_to_json(trained);
    char *content = json_dumps(json, JSON_COMPACT);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, content, -1);
    char *text = g_strdup_printf("{\"format\":\"" FORMAT_NAME "\",\"version\":%d,"
                                 "\"sha256\":\"%s\"," CONTENT_KEY "%s}\n",
                                 FORMAT_VERSION, checksum, content);
    free(content);
    return text;
}

static bool checksum_holds(const json_t *file, const char *text, size_t length)
{
    const char *key = g_strstr_len(text, (gssize)length, CONTENT_KEY);
    const char *end = memrchr(text, '}', length);
    if (!key || end < key)
        return false;
    const char *content = key + strlen(CONTENT_KEY);
    g_autofree char *checksum =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, content, end - content);
    return g_strcmp0(checksum, json_string_value(json_object_get(file, "sha256"))) == 0;
}

static bool check_envelope(const json_t *file, const char *text, size_t length,
                           whyseq_error **error)
{
    json_int_t version = json_integer_value(json_object_get(file, "version"));
    if (!g_strstr_len(text, (gssize)length, FORMAT_NAME))
        return fail(error, WHYSEQ_ERROR_MODEL,
                    "%s, so it is damaged or not a model; `whyseq learn RUNS -o MODEL` makes one",
                    length ? "it does not start as a whyseq model does" : "the file is empty");
    if (!file)
        return fail(error, WHYSEQ_ERROR_MODEL,
                    "the model is damaged: it is cut short or not JSON; restore it or learn again");
    if (version > FORMAT_VERSION)
        return fail(error, WHYSEQ_ERROR_MODEL,
                    "the model has format version %lld, newer than this whyseq reads (%d); upgrade "
                    "whyseq",
                    version, FORMAT_VERSION);
    if (version != FORMAT_VERSION || !checksum_holds(file, text, length))
        return fail(error, WHYSEQ_ERROR_MODEL,
                    "the model is damaged or was edited: its checksum or version does not match; "
                    "restore it or learn again");
    return true;
}

whyseq_model *trained_from_text(const char *text, size_t length, Catalog catalog,
                                whyseq_error **error)
{
    g_autoptr(json_t) file = json_loadb(text, length, JSON_REJECT_DUPLICATES, nullptr);
    if (!check_envelope(file, text, length, error))
        return nullptr;
    whyseq_model *trained = trained_from_json(json_object_get(file, "content"), catalog, error);
    if (!trained)
        fail_within(error, "the model is damaged: ");
    return trained;
}
