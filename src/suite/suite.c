#include "suite/suite.h"

Suite *suite_new(void)
{
    Suite *suite = g_new0(Suite, 1);
    suite->paths = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    suite->gaps = g_array_new(false, false, sizeof(whyseq_gap));
    suite->text = g_string_chunk_new(4096);
    return suite;
}

void suite_free(Suite *suite)
{
    if (!suite)
        return;
    graph_free(suite->own_graph);
    whyseq_runs_free(suite->tests);
    g_ptr_array_unref(suite->paths);
    g_array_unref(suite->gaps);
    g_string_chunk_free(suite->text);
    g_free(suite->criterion);
    g_free(suite);
}

bool suite_add_test(Suite *suite, GArray *path, const char *id, whyseq_error **error)
{
    g_autofree Event *events = path_events(suite->graph, path);
    g_ptr_array_add(suite->paths, g_array_ref(path));
    Run test = {events, path->len, .line = suite->paths->len, .id = id};
    return dataset_add(suite->tests, &test, error);
}

void suite_give_up(Suite *suite, Cover *cover, uint32_t target, const char *reason, bool proved)
{
    g_autoptr(GString) name = g_string_new(nullptr);
    cover_append_target(cover, target, name);
    whyseq_gap gap = {g_string_chunk_insert(suite->text, name->str),
                      g_string_chunk_insert_const(suite->text, reason), proved};
    g_array_append_val(suite->gaps, gap);
    cover_set_open(cover, target, false);
}
