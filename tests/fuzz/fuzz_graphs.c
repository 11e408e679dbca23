/* Event-flow graphs: DOT, GUITAR's EFG and GraphWalker's JSON. */
#include "formats/graph_format.h"
#include "fuzz/harness.h"
#include "whyseq/suite.h"

/* cgraph's parser leaks on a syntax error, which whyseq cannot mend. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libcgraph\nleak:libcdt\n";
}

/* A graph that was accepted must be sound enough to walk. */
static void cover_edges(const Graph *graph)
{
    g_autoptr(whyseq_settings) settings = settings_from_words("cover=edges length=4");
    whyseq_error *error = nullptr;
    whyseq_suite *suite = whyseq_generate(&(whyseq_suite_sources){.graph = graph}, settings,
                                          &(whyseq_control){.threads = 1}, &error);
    check_outcome(suite, &error);
    whyseq_suite_free(suite);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(FuzzedFile) file = fuzzed_file_new(data, size);
    g_auto(Job) job = job_begin(&(whyseq_control){.threads = 1});
    whyseq_error *error = nullptr;
    g_autoptr(Graph) graph = graph_read(file.input, file.settings, &job, &error);
    if (check_outcome(graph, &error))
        cover_edges(graph);
    return 0;
}
