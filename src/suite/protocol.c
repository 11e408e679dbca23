#include "suite/protocol.h"

#include "base/json.h"
#include "runs/spelling.h"

constexpr int QUOTED_BYTES = 120;
constexpr int EXIT_WAIT_SECONDS = 1;

static void append_request(GString *line, const Run *run, const Alphabet *alphabet)
{
    g_string_append(line, "{\"events\":");
    run_append_json_events(line, run, alphabet);
    g_string_append(line, "}\n");
}

bool reply_parse(const GString *line, Reply *reply)
{
    g_autoptr(json_t) json = json_loadb(line->str, line->len, 0, nullptr);
    const char *verdict = json_string_value(json_object_get(json, "verdict"));
    const json_t *step = json_object_get(json, "step");
    reply->has_step = json_is_number(step);
    reply->step = json_number_value(step);
    return verdict && verdict_parse(verdict, strlen(verdict), &reply->verdict) &&
           (!step || json_is_null(step) || reply->has_step);
}

static Exchange complain_of_line(const GString *line, const char *complaint, GString *trouble)
{
    g_autofree char *start = g_utf8_make_valid(line->str, (gssize)MIN(line->len, QUOTED_BYTES));
    g_string_append(trouble, "printed ");
    append_quoted(trouble, start);
    g_string_append_printf(trouble, " %s (logs belong on standard error)", complaint);
    return EXCHANGE_MISHAP;
}

static Exchange complain_of_result(Process *process, ProcessResult result, GString *trouble)
{
    int status;
    if (result == PROCESS_STOPPED)
        return EXCHANGE_STOPPED;
    if (result == PROCESS_TIMED_OUT) {
        g_string_append(trouble, "hung past --timeout (it must flush each answer)");
    } else if (result == PROCESS_OVERFLOW) {
        g_string_append(trouble, "printed a line without end");
    } else if (process_finish(process, deadline_after(EXIT_WAIT_SECONDS), &status) ==
               PROCESS_DONE) {
        g_autofree char *ending = process_describe_status(status);
        g_string_append(trouble, ending);
    } else {
        g_string_append(trouble, "closed its input or output");
    }
    return EXCHANGE_MISHAP;
}

/* Blank lines are passed over. */
static ProcessResult read_answer(Process *process, GString *line, int64_t deadline)
{
    ProcessResult result;
    do
        result = process_read_line(process, line, deadline);
    while (result == PROCESS_DONE && strspn(line->str, " \t") == line->len);
    return result;
}

Exchange exchange_run(Process *process, const Run *run, const Alphabet *alphabet, double timeout,
                      Reply *reply, GString *trouble)
{
    g_autoptr(GString) line = g_string_new(nullptr);
    /* A line left over would be taken for this run's answer, and shift all that follow. */
    if (read_answer(process, line, 0) == PROCESS_DONE)
        return complain_of_line(line, "after its answer", trouble);
    append_request(g_string_truncate(line, 0), run, alphabet);
    int64_t deadline = deadline_after(timeout);
    ProcessResult result = process_write(process, line->str, line->len, deadline);
    if (result == PROCESS_DONE)
        result = read_answer(process, line, deadline);
    if (result != PROCESS_DONE)
        return complain_of_result(process, result, trouble);
    if (!reply_parse(line, reply))
        return complain_of_line(line, "instead of an answer such as {\"verdict\":\"pass\"}",
                                trouble);
    return EXCHANGE_ANSWERED;
}
