#include "whyseq/features.h"
#include "command.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(whyseq_features, whyseq_features_free)

static const whyseq_option options[] = {
    {"to", WHYSEQ_OPTION_TEXT, "FORMAT", nullptr, "csv (the default) or libsvm"},
    {"like", WHYSEQ_OPTION_TEXT, "RUNS", nullptr,
     "Take the columns from the events of these runs, as a test set must from its training set"},
    {"set", WHYSEQ_OPTION_TEXT, "window=W", nullptr, "The window, as `learn` takes it"},
    {},
};

static whyseq_features *choose_columns(const Invocation *invocation, const whyseq_runs *runs,
                                       const char *window)
{
    const char *path = whyseq_settings_get(invocation->own, "like");
    g_autoptr(whyseq_runs) others = path ? whyseq_runs_read(&path, 1, invocation->reading,
                                                            invocation->control, invocation->error)
                                         : nullptr;
    if (path && !others)
        return nullptr;
    g_autoptr(whyseq_settings) settings = whyseq_settings_new();
    const char *names = whyseq_settings_get(invocation->library, "features");
    if (names)
        whyseq_settings_set(settings, "features", names);
    if (window)
        whyseq_settings_set(settings, "window", window);
    return whyseq_features_new(path ? others : runs, settings, invocation->error);
}

static int run(const Invocation *invocation)
{
    const char *assignment = whyseq_settings_get(invocation->own, "set");
    if (assignment && !g_str_has_prefix(assignment, "window="))
        return refuse("--set takes window=W here, not '%s'", assignment);
    const char *window = assignment ? assignment + strlen("window=")
                                    : whyseq_settings_get(invocation->library, "window");
    g_autoptr(whyseq_runs) runs = read_runs(invocation, 0);
    g_autoptr(whyseq_features) features = runs ? choose_columns(invocation, runs, window) : nullptr;
    bool written = features &&
                   whyseq_features_write(features, runs, whyseq_settings_get(invocation->own, "to"),
                                         invocation->output, invocation->error);
    return written ? EXIT_SUCCESS : EXIT_ERROR;
}

const Command features_command = {
    .name = "features",
    .usage = "RUNS... [--features F] [--to csv|libsvm]",
    .summary = "Write each run's unscaled feature vector",
    .example = "whyseq features runs.txt --features pairwise,x0 --to libsvm -o runs.svm",
    .most_arguments = ANY_NUMBER,
    .takes = TAKES_READING | TAKES_OUTPUT,
    .options = options,
    .library_options = whyseq_feature_options,
    .run = run,
};
