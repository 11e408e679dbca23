#include "explain/bundle.h"

#include "explain/phrases.h"

constexpr int MOST_NAMES = 12;
constexpr int LONGEST_NAME = 40;
constexpr int LABEL_WIDTH = 22;

static void clear_bundle(void *bundle)
{
    g_array_unref(((Bundle *)bundle)->events);
}

GArray *bundle_edges(const Dfa *dfa, const float *traffic, const bool *drawn, uint32_t state)
{
    GArray *bundles = g_array_new(false, false, sizeof(Bundle));
    g_array_set_clear_func(bundles, clear_bundle);
    for (uint32_t event = 0; event < dfa->event_count; event++) {
        uint32_t target = dfa_step(dfa, state, event);
        target = drawn[target] ? target : ELSEWHERE;
        guint index = 0;
        while (index < bundles->len && g_array_index(bundles, Bundle, index).target != target)
            index++;
        if (index == bundles->len)
            g_array_append_vals(bundles,
                                &(Bundle){target, g_array_new(false, false, sizeof(Event))}, 1);
        Bundle *bundle = &g_array_index(bundles, Bundle, index);
        g_array_append_vals(bundle->events, &(Event){event}, 1);
        bundle->traffic += traffic[(size_t)state * dfa->event_count + event];
    }
    return bundles;
}

const Bundle *bundle_of_the_rest(const GArray *bundles, uint32_t state)
{
    const Bundle *remainder = nullptr;
    size_t largest = 2;
    for (guint index = 0; index < bundles->len; index++) {
        const Bundle *bundle = &g_array_index(bundles, Bundle, index);
        /* Loops are favoured, as they then need no line at all. */
        size_t size = bundle->target == state ? 2 * bundle->events->len : bundle->events->len - 1;
        if (size > largest) {
            largest = size;
            remainder = bundle;
        }
    }
    return remainder;
}

char *bundle_names(const Bundle *bundle, const Alphabet *alphabet)
{
    const GArray *events = bundle->events;
    GString *names = g_string_new(nullptr);
    size_t shown = events->len > MOST_NAMES ? MOST_NAMES - 2 : events->len, line_start = 0;
    for (size_t index = 0; index < shown; index++) {
        g_autofree char *word =
            shorten(alphabet_word(alphabet, g_array_index(events, Event, index)), LONGEST_NAME);
        bool wrap = index && names->len - line_start + strlen(word) > LABEL_WIDTH;
        g_string_append(names, wrap ? ",\n" : index ? ", " : "");
        line_start = wrap ? names->len : line_start;
        g_string_append(names, word);
    }
    if (shown < events->len)
        g_string_append_printf(names, "\n(and %zu more)", events->len - shown);
    return g_string_free(names, false);
}
