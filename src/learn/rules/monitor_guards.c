/* A monitor's guards and their registers, as straight-line code. */
#include "learn/rules/monitor.h"

static void append_test(GString *text, Test test)
{
    g_string_append_printf(text, "m->registers[%u] %s %u", test.index,
                           test.below ? "<" : ">=", test.level);
}

/* The register's next value, as an expression. */
static void append_operation(GString *text, const GuardSet *guards, size_t index,
                             Operation operation)
{
    const Register *target = &guards->registers[index];
    g_autofree char *value = g_strdup_printf("m->registers[%zu]", index);
    if (operation == OPERATION_KEEP)
        g_string_append(text, value);
    else if (operation == OPERATION_RAISE)
        g_string_append_printf(text, "%s + (%s < %u)", value, value, target->top);
    else if (operation == OPERATION_LOWER)
        g_string_append_printf(text, "%s - (%s > 0)", value, value);
    else if (operation == OPERATION_TOGGLE)
        g_string_append_printf(text, "!%s", value);
    else
        g_string_append_printf(text, "%u", register_apply(target, operation, 0));
}

static void append_register(GString *text, const GuardSet *guards, size_t index)
{
    const Register *target = &guards->registers[index];
    g_string_append(text, "    switch (event) {\n");
    for (const Effect *effect = target->effects; effect < target->effects + target->effect_count;
         effect++) {
        g_string_append_printf(text, "    case %u: m->registers[%zu] = (uint8_t)(", effect->event,
                               index);
        if (effect_is_conditional(effect)) {
            append_test(text, effect->condition);
            g_string_append(text, " ? ");
            append_operation(text, guards, index, effect->operation);
            g_string_append(text, " : ");
        }
        append_operation(text, guards, index, effect->otherwise);
        g_string_append(text, "); break;\n");
    }
    g_string_append(text, "    default: ");
    if (target->usual != OPERATION_KEEP) {
        g_string_append_printf(text, "m->registers[%zu] = (uint8_t)(", index);
        append_operation(text, guards, index, target->usual);
        g_string_append(text, "); ");
    }
    g_string_append(text, "break;\n    }\n");
}

static void append_match(GString *text, const GuardSet *guards)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (size_t place = 0; place < guards->blocking_count; place++)
        g_ptr_array_add(order, &guards->guards[place]);
    g_ptr_array_sort(order, likeliest_guard_first);
    g_string_append(text, "/* The rule that blocks `event`, or -1. */\n"
                          "static inline int32_t run_guards_match(const run_monitor *m, "
                          "int32_t event)\n{\n    (void)m, (void)event;\n");
    for (guint place = 0; place < order->len; place++) {
        const Guard *guard = order->pdata[place];
        g_string_append_printf(text, "    if (event == %u", guard->event);
        for (unsigned index = 0; index < guard->test_count; index++) {
            g_string_append(text, " && ");
            append_test(text, guard->tests[index]);
        }
        g_string_append_printf(text, ")\n        return %td;\n", guard - guards->guards);
    }
    g_string_append(text, "    return -1;\n}\n\n");
}

void monitor_write_guards(const GuardSet *guards, GString *text)
{
    g_string_append(text, "static inline void run_guards_start(run_monitor *m)\n{\n    (void)m;\n");
    for (size_t index = 0; index < guards->register_count; index++)
        if (guards->registers[index].start)
            g_string_append_printf(text, "    m->registers[%zu] = %u;\n", index,
                                   guards->registers[index].start);
    g_string_append(text, "}\n\n");
    append_match(text, guards);
    g_string_append(text, "static inline void run_guards_advance(run_monitor *m, int32_t event)\n"
                          "{\n    (void)m, (void)event;\n");
    for (size_t index = 0; index < guards->register_count; index++)
        append_register(text, guards, index);
    g_string_append(text, "}\n\n");
}
