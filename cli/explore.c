#include "whyseq/explore.h"
#include "graph_options.h"
#include "terminal.h"

typedef struct {
    const char *command, *output, *graph, *model;
} ExploreOptions;

static const whyseq_option options[] = {
    {"run", WHYSEQ_OPTION_TEXT, "COMMAND", nullptr,
     "The runner: it reads {\"events\":[...]} lines and answers each with a line such as "
     "{\"verdict\":\"blocked\",\"step\":2}",
     offsetof(ExploreOptions, command)},
    {"output", WHYSEQ_OPTION_TEXT, "RUNS", "-",
     "Append each result to this run file, resuming from what it holds",
     offsetof(ExploreOptions, output), .letter = 'o'},
    {"graph", WHYSEQ_OPTION_TEXT, "GRAPH", nullptr,
     "Take the events from this graph, and follow it", offsetof(ExploreOptions, graph)},
    {"save-model", WHYSEQ_OPTION_TEXT, "MODEL", nullptr, "Also write the learner's final model",
     offsetof(ExploreOptions, model)},
    {},
};

static const whyseq_option *library_options(void)
{
    return with_graph_options(whyseq_explore_options());
}

static void print_report(const whyseq_explore_report *report, const ExploreOptions *chosen)
{
    terminal_clear_progress();
    say("executed %zu runs after %zu resumed: %zu pass, %zu blocked, %zu fail, %zu unknown",
        report->executed, report->resumed, report->verdicts[WHYSEQ_PASS],
        report->verdicts[WHYSEQ_BLOCKED], report->verdicts[WHYSEQ_FAIL],
        report->verdicts[WHYSEQ_UNKNOWN]);
    if (report->mishaps)
        say("the runner hung, died or printed nonsense %zu times", report->mishaps);
    if (report->contradictions)
        say("%zu answers contradict earlier ones: the system or its runner is flaky",
            report->contradictions);
    const whyseq_oracle_report *lesson = &report->lesson;
    if (lesson->why)
        say("L* learned %zu states from %zu queries of %zu steps in all: %s%s", lesson->states,
            (size_t)lesson->queries, (size_t)lesson->steps, lesson->why,
            chosen->model ? "" : "; to keep the automaton, repeat with --save-model MODEL");
}

static bool explore(const Invocation *invocation, const ExploreOptions *chosen,
                    const whyseq_exploration *exploration)
{
    g_autoptr(whyseq_settings) settings = settings_for(invocation, whyseq_explore_options());
    g_autoptr(whyseq_model) model = nullptr;
    whyseq_explore_report report;
    g_autoptr(whyseq_runs) runs =
        whyseq_explore(exploration, settings, invocation->control, chosen->model ? &model : nullptr,
                       &report, invocation->error);
    if (!runs)
        return false;
    print_report(&report, chosen);
    return !model || whyseq_model_save(model, chosen->model, invocation->error);
}

static int run(const Invocation *invocation)
{
    ExploreOptions chosen = {};
    if (!whyseq_settings_read(invocation->own, options, &chosen, invocation->error))
        return EXIT_ERROR;
    if (is_an_input(invocation, chosen.output))
        return refuse("%s is resumed as it is; do not name it as earlier runs too", chosen.output);
    if (is_an_input(invocation, chosen.model) || is_same_output(chosen.model, chosen.output) ||
        g_strcmp0(chosen.model, chosen.output) == 0)
        return refuse("the model would replace the runs in %s; name another file", chosen.model);
    g_autoptr(whyseq_graph) graph = nullptr;
    g_autoptr(whyseq_runs) earlier =
        invocation->argument_count ? read_runs(invocation, 0) : nullptr;
    if ((invocation->argument_count && !earlier) || !read_graph(invocation, chosen.graph, &graph))
        return EXIT_ERROR;
    whyseq_exploration exploration = {.runner = {.command = chosen.command},
                                      .graph = graph,
                                      .earlier = earlier,
                                      .path = chosen.output,
                                      .learner = invocation->learner,
                                      .learning = invocation->learning};
    return explore(invocation, &chosen, &exploration) ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command explore_command = {
    .name = "explore",
    .usage = "--run COMMAND -o RUNS --budget N [EARLIER_RUNS...]",
    .summary = "Learn by testing a live system, choosing the runs that teach most",
    .example = "whyseq explore --run 'node runner.js' --events copy,paste,clear -o runs.txt "
               "--budget 500",
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_READING | TAKES_LEARNING | TAKES_CONTROL,
    .options = options,
    .library_options = library_options,
    .run = run,
};
