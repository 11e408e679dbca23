#include "base/json.h"

#include <math.h>

static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);

bool fail_field(whyseq_error **error, const char *key)
{
    return fail(error, WHYSEQ_ERROR_MODEL, "\"%s\" is missing or out of range", key);
}

static bool is_integer_within(const json_t *json, int64_t minimum, int64_t maximum)
{
    return json_is_integer(json) && json_integer_value(json) >= minimum &&
           json_integer_value(json) <= maximum;
}

bool field_integer(const json_t *object, const char *key, int64_t minimum, int64_t maximum,
                   int64_t *value, whyseq_error **error)
{
    const json_t *field = json_object_get(object, key);
    *value = json_integer_value(field);
    return is_integer_within(field, minimum, maximum) || fail_field(error, key);
}

bool field_real(const json_t *object, const char *key, double *value, whyseq_error **error)
{
    const json_t *field = json_object_get(object, key);
    *value = json_number_value(field);
    return json_is_number(field) || fail_field(error, key);
}

json_t *json_from_floats(const float *values, size_t count)
{
    g_autofree char *text = g_base64_encode((const guchar *)values, count * sizeof *values);
    return json_string_nocheck(text);
}

float *field_floats(const json_t *object, const char *key, size_t count, whyseq_error **error)
{
    const char *text = json_string_value(json_object_get(object, key));
    size_t size = 0;
    g_autofree float *values = text ? (float *)g_base64_decode(text, &size) : nullptr;
    bool valid = text && size % sizeof(float) == 0 && size / sizeof(float) == count;
    for (size_t index = 0; valid && index < count; index++)
        valid = isfinite(values[index]);
    if (!valid) {
        fail_field(error, key);
        return nullptr;
    }
    return g_steal_pointer(&values);
}

json_t *json_from_indexes(const uint32_t *values, size_t count)
{
    json_t *array = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append_new(array, json_integer(values[index]));
    return array;
}

uint32_t *field_indexes(const json_t *object, const char *key, size_t count, uint32_t bound,
                        whyseq_error **error)
{
    const json_t *array = json_object_get(object, key);
    bool valid = json_is_array(array) && json_array_size(array) == count;
    g_autofree uint32_t *values = valid ? g_new(uint32_t, count + 1) : nullptr;
    for (size_t index = 0; valid && index < count; index++) {
        const json_t *item = json_array_get(array, index);
        valid = is_integer_within(item, 0, (int64_t)bound - 1);
        values[index] = (uint32_t)json_integer_value(item);
    }
    if (!valid) {
        fail_field(error, key);
        return nullptr;
    }
    return g_steal_pointer(&values);
}

json_t *json_from_event_numbers(const uint16_t *events, size_t count)
{
    json_t *array = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append_new(array, json_integer(events[index]));
    return array;
}

bool field_event_numbers(const json_t *object, const char *key, size_t count, uint32_t bound,
                         uint16_t *events, whyseq_error **error)
{
    g_autofree uint32_t *numbers = field_indexes(object, key, count, bound, error);
    for (size_t index = 0; numbers && index < count; index++)
        events[index] = (uint16_t)numbers[index];
    return numbers;
}

json_t *json_real_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

void json_write_report(const json_t *report, FILE *stream)
{
    json_dumpf(report, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputc('\n', stream);
}
