#include "fuzz/json_mutation.h"

#include <float.h>

#define PICK(random, array) (array)[random_below(random, G_N_ELEMENTS(array))]

typedef struct {
    json_t *parent, *value;
    const char *key; /* NULL in an array. */
    size_t index;
} Place;

/* Recurses no deeper than jansson parses. */
static void list_places(json_t *parent, GArray *places)
{
    Place place = {parent};
    json_array_foreach (parent, place.index, place.value)
        list_places(place.value, g_array_append_val(places, place));
    json_object_foreach (parent, place.key, place.value)
        list_places(place.value, g_array_append_val(places, place));
}

/* Long strings are packed floats: one becomes extreme, or the list gets shorter. */
static json_t *changed_floats(const char *text, Random *random)
{
    static const float extremes[] = {0, -1, FLT_MAX, -FLT_MAX, FLT_MIN, 1e19F};
    size_t size = 0;
    g_autofree float *values = (float *)g_base64_decode(text, &size);
    uint32_t count = (uint32_t)(size / sizeof(float));
    if (count == 0)
        return json_string("");
    values[random_below(random, count)] = PICK(random, extremes);
    return json_from_floats(values, count - (random_below(random, 4) == 0));
}

/* NULL for a value that has no change of its own. */
static json_t *changed_scalar(const json_t *value, Random *random)
{
    static const json_int_t edges[] = {
        -1, 0, 1, 2, 3, 255, 256, 4096, 65535, 65536, INT32_MAX, UINT32_MAX, INT64_MAX, INT64_MIN};
    static const double reals[] = {0, -1, 1, 1e-300, 1e38, 1e300, -1e300};
    if (json_is_integer(value) && random_below(random, 2))
        return json_integer(json_integer_value(value) % INT32_MAX + random_below(random, 5) - 2);
    if (json_is_integer(value))
        return json_integer(PICK(random, edges));
    if (json_is_real(value))
        return json_real(PICK(random, reals));
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    return json_string_length(value) >= 8 ? changed_floats(json_string_value(value), random)
                                          : nullptr;
}

static Place pick_place(const GArray *places, Random *random)
{
    return g_array_index(places, Place, random_below(random, places->len));
}

void mutate_json(json_t *json, Random *random)
{
    enum {
        REMOVE,
        REPEAT,
        TRANSPLANT,
        CHOICES = 10
    };
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(Place));
    list_places(json, places);
    if (places->len == 0)
        return;
    Place place = pick_place(places, random);
    uint32_t choice = random_below(random, CHOICES);
    if (choice == REMOVE) {
        place.key ? json_object_del(place.parent, place.key)
                  : json_array_remove(place.parent, place.index);
    } else if (choice == REPEAT && !place.key) {
        json_array_insert(place.parent, place.index, place.value);
    } else {
        json_t *changed = choice == TRANSPLANT ? nullptr : changed_scalar(place.value, random);
        if (!changed)
            changed = json_deep_copy(pick_place(places, random).value);
        place.key ? json_object_set_new(place.parent, place.key, changed)
                  : json_array_set_new(place.parent, place.index, changed);
    }
}
