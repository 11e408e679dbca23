#include "whyseq/capture.h"

#include <string.h>

#include "capture/session.h"

const whyseq_option *whyseq_capture_options(void)
{
    return capture_options;
}

bool whyseq_capture(const char *const *command, const char *runs_path,
                    const whyseq_settings *capturing, const whyseq_control *control,
                    size_t counts[WHYSEQ_VERDICT_COUNT], whyseq_error **error)
{
    size_t unwanted[WHYSEQ_VERDICT_COUNT];
    counts = memset(counts ? counts : unwanted, 0, sizeof unwanted);
    CaptureOptions options;
    if (!capture_options_read(capturing, command, &options, error))
        return false;
    g_auto(Job) job = job_begin(control);
    return capture_tests(&options, runs_path, &job, counts, error);
}
