#include "whyseq/explore.h"

#include <sys/stat.h>

#include "api/registry.h"
#include "learn/lstar/lstar.h"
#include "model/spec.h"
#include "suite/explore.h"
#include "suite/shrink.h"

const whyseq_option *whyseq_explore_options(void)
{
    return explore_options;
}

static bool holds_runs(const char *path)
{
    struct stat status;
    return path && !g_str_equal(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size > 0;
}

/* Results are appended in the run file's format, so nothing else may be resumed. */
static Dataset *read_run_file(const char *path, const whyseq_control *control, whyseq_error **error)
{
    g_autoptr(whyseq_settings) reading = whyseq_settings_new();
    whyseq_settings_set(reading, "from", "runs");
    return whyseq_runs_read(&path, 1, reading, control, error);
}

whyseq_runs *whyseq_explore(const whyseq_exploration *exploration, const whyseq_settings *settings,
                            const whyseq_control *control, whyseq_model **model,
                            whyseq_explore_report *report, whyseq_error **error)
{
    g_autoptr(Dataset) resumed = nullptr;
    if (holds_runs(exploration->path)) {
        resumed = read_run_file(exploration->path, control, error);
        if (!resumed)
            return nullptr;
    }
    g_auto(Job) job = job_begin(control);
    const Learner *learner = exploration->learner
                                 ? spec_learner(exploration->learner, learner_catalog(), nullptr)
                                 : nullptr;
    ActiveLearner pupil =
        learner && g_str_equal(learner->name, "lstar") ? lstar_take_lesson : nullptr;
    Expedition expedition = {.request = exploration,
                             .settings = settings,
                             .resumed = resumed,
                             .catalog = learner_catalog(),
                             .pupil = pupil,
                             .job = &job};
    return explore(&expedition, model, report ? report : &(whyseq_explore_report){}, error);
}

const whyseq_option *whyseq_shrink_options(void)
{
    return shrink_options;
}

whyseq_runs *whyseq_shrink(const whyseq_runner *runner, const whyseq_runs *runs,
                           const whyseq_model *model, const whyseq_settings *settings,
                           const whyseq_control *control, whyseq_error **error)
{
    g_auto(Job) job = job_begin(control);
    return shrink_runs(&(Shrinking){.runner = runner,
                                    .model = model,
                                    .settings = settings,
                                    .catalog = learner_catalog(),
                                    .job = &job},
                       runs, error);
}
