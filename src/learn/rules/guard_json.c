/* Guards in a model file. */
#include <string.h>

#include "learn/rules/guard_set.h"

static const char *const operation_names[OPERATION_COUNT] = {"keep",  "set",    "clear", "raise",
                                                             "lower", "toggle", "reset"};

static json_t *save_test(Test test)
{
    return json_pack("{si si sb}", "register", test.index, "level", test.level, "below",
                     test.below);
}

static json_t *save_register(const Register *target)
{
    json_t *effects = json_array();
    for (uint32_t place = 0; place < target->effect_count; place++) {
        const Effect *effect = &target->effects[place];
        json_t *json =
            json_pack("{si ss}", "event", effect->event, "do", operation_names[effect->operation]);
        if (effect_is_conditional(effect)) {
            json_object_set_new(json, "if", save_test(effect->condition));
            json_object_set_new(json, "else", json_string(operation_names[effect->otherwise]));
        }
        json_array_append_new(effects, json);
    }
    return json_pack("{si si ss so}", "top", target->top, "start", target->start, "usual",
                     operation_names[target->usual], "effects", effects);
}

static json_t *save_guard(const Guard *guard)
{
    json_t *tests = json_array();
    for (unsigned place = 0; place < guard->test_count; place++)
        json_array_append_new(tests, save_test(guard->tests[place]));
    return json_pack("{si so sf sI sI so}", "event", guard->event, "tests", tests, "chance",
                     guard->chance, "held", (json_int_t)guard->held, "exceptions",
                     (json_int_t)guard->exceptions, "example",
                     json_from_event_numbers(guard->example, guard->example_length));
}

json_t *guard_set_save(const GuardSet *set)
{
    json_t *registers = json_array(), *guards = json_array();
    for (size_t index = 0; index < set->register_count; index++)
        json_array_append_new(registers, save_register(&set->registers[index]));
    for (size_t index = 0; index < set->guard_count; index++)
        json_array_append_new(guards, save_guard(&set->guards[index]));
    return json_pack("{so so so sI}", "registers", registers, "guards", guards, "base_chances",
                     json_from_floats(set->base_chances, set->event_count), "blocked_runs",
                     (json_int_t)set->blocked_runs);
}

static const json_t *field_array(const json_t *object, const char *key, size_t longest,
                                 whyseq_error **error)
{
    const json_t *array = json_object_get(object, key);
    if (json_is_array(array) && json_array_size(array) <= longest)
        return array;
    fail_field(error, key);
    return nullptr;
}

static bool load_operation(const json_t *object, const char *key, const Register *target,
                           uint8_t *operation, whyseq_error **error)
{
    const char *name = json_string_value(json_object_get(object, key));
    for (*operation = 0; name && *operation < OPERATION_COUNT; ++*operation)
        if (!strcmp(name, operation_names[*operation]) &&
            (*operation != OPERATION_TOGGLE || target->top == 1))
            return true;
    return fail_field(error, key);
}

/* The test may read the registers from `first` on, which are loaded already. */
static bool load_test(const json_t *json, const GuardSet *set, int64_t first, Test *test,
                      whyseq_error **error)
{
    int64_t index, level;
    if (!field_integer(json, "register", first, (int64_t)set->register_count - 1, &index, error) ||
        !field_integer(json, "level", 1, set->registers[index].top, &level, error))
        return false;
    *test = (Test){index, level, json_is_true(json_object_get(json, "below"))};
    return true;
}

static bool load_effect(const json_t *json, GuardSet *set, size_t index, whyseq_error **error)
{
    Register *target = &set->registers[index];
    Effect *effect = &target->effects[target->effect_count++];
    int64_t event, first = effect == target->effects ? 0 : effect[-1].event + 1;
    if (!field_integer(json, "event", first, (int64_t)set->event_count - 1, &event, error) ||
        !load_operation(json, "do", target, &effect->operation, error))
        return false;
    effect->event = event;
    effect->otherwise = effect->operation;
    const json_t *condition = json_object_get(json, "if");
    return !condition || (load_operation(json, "else", target, &effect->otherwise, error) &&
                          load_test(condition, set, (int64_t)index + 1, &effect->condition, error));
}

static bool load_register(const json_t *json, GuardSet *set, size_t index, whyseq_error **error)
{
    Register *target = &set->registers[index];
    const json_t *effects = field_array(json, "effects", set->event_count, error);
    int64_t top, start;
    if (!effects || !field_integer(json, "top", 1, MAX_TOP, &top, error) ||
        !field_integer(json, "start", 0, top, &start, error))
        return false;
    *target = (Register){top, start, .effects = g_new0(Effect, json_array_size(effects))};
    for (size_t place = 0; place < json_array_size(effects); place++)
        if (!load_effect(json_array_get(effects, place), set, index, error))
            return false;
    return load_operation(json, "usual", target, &target->usual, error);
}

static bool load_evidence(const json_t *json, const GuardSet *set, Guard *guard,
                          whyseq_error **error)
{
    int64_t held, exceptions;
    const json_t *example = field_array(json, "example", UINT32_MAX, error);
    if (!example || !field_integer(json, "held", 0, (int64_t)set->blocked_runs, &held, error) ||
        !field_integer(json, "exceptions", 0, INT64_MAX, &exceptions, error))
        return false;
    guard->held = held;
    guard->exceptions = exceptions;
    guard->example_length = json_array_size(example);
    guard->example = g_new(Event, guard->example_length);
    return field_event_numbers(json, "example", guard->example_length, set->event_count,
                               guard->example, error);
}

static bool load_guard(const json_t *json, const GuardSet *set, Guard *guard, whyseq_error **error)
{
    int64_t event;
    double chance;
    const json_t *tests = field_array(json, "tests", MAX_TESTS, error);
    if (!tests || !field_integer(json, "event", 0, (int64_t)set->event_count - 1, &event, error) ||
        !field_real(json, "chance", &chance, error))
        return false;
    *guard = (Guard){event, json_array_size(tests), .chance = CLAMP(chance, -1, 1)};
    bool is_misplaced = guard > set->guards && guard_blocks(guard) && !guard_blocks(guard - 1);
    if (guard->chance < 0 || guard->chance >= 1 || is_misplaced)
        return fail_field(error, "chance");
    for (unsigned place = 0; place < guard->test_count; place++)
        if (!load_test(json_array_get(tests, place), set, 0, &guard->tests[place], error))
            return false;
    return load_evidence(json, set, guard, error);
}

static bool load_base_chances(const json_t *json, GuardSet *set, whyseq_error **error)
{
    g_free(set->base_chances);
    set->base_chances = field_floats(json, "base_chances", set->event_count, error);
    if (!set->base_chances)
        return false;
    for (size_t event = 0; event < set->event_count; event++)
        if (set->base_chances[event] < 0 || set->base_chances[event] > 0.5F)
            return fail_field(error, "base_chances");
    return true;
}

GuardSet *guard_set_load(const json_t *json, size_t event_count, whyseq_error **error)
{
    int64_t blocked_runs;
    const json_t *registers = field_array(json, "registers", MAX_REGISTERS, error);
    const json_t *guards = field_array(json, "guards", INT32_MAX, error);
    if (!registers || !guards ||
        !field_integer(json, "blocked_runs", 0, INT64_MAX, &blocked_runs, error))
        return nullptr;
    g_autoptr(GuardSet) set =
        guard_set_new(event_count, json_array_size(registers), json_array_size(guards));
    set->blocked_runs = blocked_runs;
    for (size_t index = set->register_count; index-- > 0;)
        if (!load_register(json_array_get(registers, index), set, index, error))
            return nullptr;
    for (size_t index = 0; index < set->guard_count; index++)
        if (!load_guard(json_array_get(guards, index), set, &set->guards[index], error))
            return nullptr;
    if (!load_base_chances(json, set, error))
        return nullptr;
    guard_set_index(set);
    return g_steal_pointer(&set);
}
