#include "graph_options.h"
#include "terminal.h"
#include "whyseq/suite.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_suite, whyseq_suite_free)

typedef struct {
    const char *model, *graph, *format, *report;
    const char *const *extend, *const *repair;
} GenerateOptions;

static const whyseq_option options[] = {
    {"model", WHYSEQ_OPTION_TEXT, "MODEL", nullptr, "Make only tests that it predicts to run",
     offsetof(GenerateOptions, model)},
    {"graph", WHYSEQ_OPTION_TEXT, "GRAPH", nullptr,
     "Follow this event-flow graph: DOT, GUITAR's EFG or GraphWalker's JSON",
     offsetof(GenerateOptions, graph)},
    {"extend", WHYSEQ_OPTION_LIST, "RUNS", nullptr,
     "Cover only what their executed steps have not; may be repeated",
     offsetof(GenerateOptions, extend)},
    {"repair", WHYSEQ_OPTION_LIST, "SUITE", nullptr,
     "Edit its tests until they run, keeping what they cover; may be repeated",
     offsetof(GenerateOptions, repair)},
    {"to", WHYSEQ_OPTION_TEXT, "FORMAT", nullptr,
     "runs (the default), jsonl, altwalker or another format of convert",
     offsetof(GenerateOptions, format)},
    {"report", WHYSEQ_OPTION_TEXT, "FILE", nullptr,
     "Write the coverage and every unreachable target as JSON", offsetof(GenerateOptions, report)},
    {},
};

static const whyseq_option *library_options(void)
{
    return with_graph_options(whyseq_generate_options());
}

static bool read_listed(const Invocation *invocation, const char *const *paths, whyseq_runs **runs)
{
    if (*paths)
        *runs = whyseq_runs_read(paths, g_strv_length((char **)paths), invocation->reading,
                                 invocation->control, invocation->error);
    return *runs || !*paths;
}

static bool save_report(const Invocation *invocation, const whyseq_suite *suite, const char *path)
{
    g_autoptr(whyseq_output) output = whyseq_output_open(path, invocation->error);
    if (output)
        whyseq_suite_write_report(suite, true, whyseq_output_stream(output));
    return output && whyseq_output_commit(output, invocation->error);
}

static bool generate(const Invocation *invocation, const GenerateOptions *chosen,
                     const whyseq_suite_sources *sources)
{
    g_autoptr(whyseq_settings) settings = settings_for(invocation, whyseq_generate_options());
    g_autoptr(whyseq_suite) suite =
        whyseq_generate(sources, settings, invocation->control, invocation->error);
    terminal_clear_progress();
    if (!suite || !whyseq_suite_write(suite, chosen->format, invocation->output, invocation->error))
        return false;
    fflush(invocation->output);
    whyseq_suite_write_report(suite, false, stderr);
    return !chosen->report || save_report(invocation, suite, chosen->report);
}

static int run(const Invocation *invocation)
{
    GenerateOptions chosen = {};
    if (!whyseq_settings_read(invocation->own, options, &chosen, invocation->error))
        return EXIT_ERROR;
    if (is_an_input(invocation, chosen.report))
        return refuse("the report would replace the input %s; name another file", chosen.report);
    if (is_same_output(chosen.report, invocation->output_path))
        return refuse("the suite would replace the report in %s; name another file", chosen.report);
    g_autoptr(whyseq_model) model =
        chosen.model ? whyseq_model_load(chosen.model, invocation->error) : nullptr;
    g_autoptr(whyseq_graph) graph = nullptr;
    g_autoptr(whyseq_runs) extend = nullptr;
    g_autoptr(whyseq_runs) repair = nullptr;
    bool done =
        (model || !chosen.model) && read_graph(invocation, chosen.graph, &graph) &&
        read_listed(invocation, chosen.extend, &extend) &&
        read_listed(invocation, chosen.repair, &repair) &&
        generate(invocation, &chosen, &(whyseq_suite_sources){model, graph, extend, repair});
    return done ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command generate_command = {
    .name = "generate",
    .usage = "[--model MODEL] [--graph GRAPH] --cover C --length K",
    .summary = "Write a covering suite that will run, or extend or repair one",
    .example = "whyseq generate --model model.json --cover adjacent:2 --length 12 -o suite.txt",
    .takes = TAKES_READING | TAKES_CONTROL | TAKES_OUTPUT,
    .options = options,
    .library_options = library_options,
    .run = run,
};
