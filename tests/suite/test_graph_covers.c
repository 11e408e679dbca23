/* Suites for random graphs, against a search of every path. */
#include "base/random.h"
#include "checker.h"
#include "formats/graph_format.h"
#include "suite/suite.h"

enum {
    VERTICES = 6,
    EDGES = 10,
    LENGTH = 5,
};

/* Vertex 0 is the start. Edges share names, also where they leave one vertex. */
typedef struct {
    unsigned from[EDGES], to[EDGES];
    const char *names[EDGES];
} Sketch;

static Sketch random_sketch(uint64_t seed)
{
    static const char *const names[] = {"a", "b", "c", "d"};
    Random random = random_new(seed, 0);
    Sketch sketch;
    for (unsigned edge = 0; edge < EDGES; edge++) {
        sketch.from[edge] = edge ? random_below(&random, VERTICES) : 0;
        sketch.to[edge] = random_below(&random, VERTICES);
        sketch.names[edge] = names[random_below(&random, G_N_ELEMENTS(names))];
    }
    return sketch;
}

static Graph *graph_of(const Sketch *sketch)
{
    g_autoptr(GString) text =
        g_string_new("{\"models\":[{\"startElementId\":\"v0\",\"vertices\":[");
    for (unsigned vertex = 0; vertex < VERTICES; vertex++)
        g_string_append_printf(text, "%s{\"id\":\"v%u\"}", vertex ? "," : "", vertex);
    g_string_append(text, "],\"edges\":[");
    for (unsigned edge = 0; edge < EDGES; edge++)
        g_string_append_printf(text,
                               "%s{\"id\":\"%u\",\"name\":\"%s\",\"sourceVertexId\":\"v%u\","
                               "\"targetVertexId\":\"v%u\"}",
                               edge ? "," : "", edge, sketch->names[edge], sketch->from[edge],
                               sketch->to[edge]);
    g_string_append(text, "]}]}");
    g_autoptr(Input) input = input_from_bytes("sketch", text->str, text->len);
    g_auto(Job) job = job_begin(nullptr);
    return graph_read(input, nullptr, &job, nullptr);
}

static void add_path(GHashTable *targets, const char *cover, const Sketch *sketch,
                     const unsigned *path, unsigned length)
{
    const char *events[LENGTH];
    for (unsigned step = 0; step < length; step++) {
        g_assert_cmpuint(sketch->from[path[step]], ==, step ? sketch->to[path[step - 1]] : 0);
        events[step] = sketch->names[path[step]];
        if (g_str_equal(cover, "edges"))
            g_hash_table_add(targets, g_strdup_printf("%s (%u)", events[step], path[step]));
    }
    if (!g_str_equal(cover, "edges") && (length == LENGTH || !g_str_has_prefix(cover, "array")))
        add_targets(targets, cover, events, length);
}

static void add_every_path(GHashTable *targets, const char *cover, const Sketch *sketch,
                           unsigned *path, unsigned length)
{
    add_path(targets, cover, sketch, path, length);
    for (unsigned edge = 0; edge < EDGES && length < LENGTH; edge++) {
        path[length] = edge;
        if (sketch->from[edge] == (length ? sketch->to[path[length - 1]] : 0))
            add_every_path(targets, cover, sketch, path, length + 1);
    }
}

/* Reads the edges' ids back from the AltWalker steps, in which vertices take turns with them. */
static GHashTable *walked_targets(const Suite *suite, const char *cover, const Sketch *sketch)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    g_assert_true(whyseq_suite_write(suite, "altwalker", stream, nullptr));
    fclose(stream);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    free(text);
    GHashTable *targets = target_set_new();
    for (size_t test = 0; test < suite->tests->count; test++) {
        g_autoptr(json_t) steps = json_loads(lines[test], 0, nullptr);
        unsigned path[LENGTH], length = json_array_size(steps) / 2;
        g_assert_cmpuint(length, <=, LENGTH);
        for (unsigned step = 0; step < length; step++) {
            path[step] =
                atoi(json_string_value(json_object_get(json_array_get(steps, 2 * step + 1), "id")));
            g_assert_cmpstr(sketch->names[path[step]], ==,
                            whyseq_runs_event(suite->tests, test, step + 1));
        }
        add_path(targets, cover, sketch, path, length);
    }
    return targets;
}

static void test_random_graphs(const void *cover)
{
    g_autofree char *text = g_strdup_printf("cover=%s length=%d", (const char *)cover, LENGTH);
    g_autoptr(whyseq_settings) settings = settings_from_text(text);
    size_t gaps = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Sketch sketch = random_sketch(seed);
        g_autoptr(Graph) graph = graph_of(&sketch);
        g_autoptr(Suite) suite = whyseq_generate(&(whyseq_suite_sources){.graph = graph}, settings,
                                                 &(whyseq_control){.threads = 1}, nullptr);
        g_autoptr(GHashTable) feasible = target_set_new();
        add_every_path(feasible, cover, &sketch, (unsigned[LENGTH]){}, 0);
        g_autoptr(GHashTable) covered = walked_targets(suite, cover, &sketch);
        assert_subset(feasible, covered);
        g_assert_cmpuint(suite->coverage.covered, ==, g_hash_table_size(covered));
        g_assert_cmpuint(suite->coverage.covered + suite->coverage.gaps, ==,
                         suite->coverage.targets);
        for (size_t index = 0; index < suite->coverage.gaps; index++, gaps++)
            g_assert_false(g_hash_table_contains(feasible, whyseq_suite_gap(suite, index).target));
    }
    g_assert_cmpuint(gaps, >, 0);
}

static size_t edges_credited(const Graph *graph, const char *runs_text)
{
    g_autoptr(Dataset) runs = runs_from_text(runs_text);
    g_autoptr(Suite) suite = whyseq_generate(
        &(whyseq_suite_sources){.graph = graph, .extend = runs}, nullptr, nullptr, nullptr);
    return suite->coverage.covered_before;
}

static void test_extend_credits_only_sure_edges(void)
{
    Sketch fork = {{0, 0, 1, 2, 5, 5, 5, 5, 5, 5},
                   {1, 2, 3, 3, 5, 5, 5, 5, 5, 5},
                   {"a", "a", "b", "c", "d", "d", "d", "d", "d", "d"}};
    g_autoptr(Graph) graph = graph_of(&fork);
    g_assert_cmpuint(edges_credited(graph, "pass: a\n"), ==, 0);
    g_assert_cmpuint(edges_credited(graph, "pass: a c\n"), ==, 2);
    g_assert_cmpuint(edges_credited(graph, "pass: a c stray b\npass: a b\n"), ==, 4);
    g_assert_cmpuint(edges_credited(graph, "pass: d\n"), ==, 0);
}

int main(int count, char **arguments)
{
    static const char *const covers[] = {"edges",   "events",  "adjacent:2", "adjacent:3",
                                         "order:2", "order:3", "array:2"};
    g_test_init(&count, &arguments, nullptr);
    for (size_t index = 0; index < G_N_ELEMENTS(covers); index++) {
        g_autofree char *name = g_strconcat("/graph-covers/", covers[index], nullptr);
        g_test_add_data_func(name, covers[index], test_random_graphs);
    }
    g_test_add_func("/graph-covers/extend", test_extend_credits_only_sure_edges);
    return g_test_run();
}
