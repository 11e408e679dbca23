#include "learn/lstar/questions.h"

/* A batch is sent once it holds this much, which bounds its memory and the wait for a stop. */
constexpr int BATCH_EVENTS = 1 << 18;
constexpr int BATCH_QUERIES = 2048;

Questions questions_new(Oracle *oracle)
{
    return (Questions){.oracle = oracle,
                       .queries = g_array_new(false, false, sizeof(Query)),
                       .events = word_new(nullptr, nullptr, 0),
                       .scratch = g_byte_array_sized_new(1), /* So that its data is not null. */
                       .verdicts = g_byte_array_new()};
}

void questions_clear(Questions *questions)
{
    g_array_unref(questions->queries);
    g_array_unref(questions->events);
    g_byte_array_unref(questions->scratch);
    g_byte_array_unref(questions->verdicts);
    whyseq_error_free(questions->error);
}

static void send_batch(Questions *questions)
{
    Query *queries = (Query *)questions->queries->data;
    size_t count = questions->queries->len;
    g_byte_array_set_size(questions->scratch, questions->events->len);
    memset(questions->scratch->data, WHYSEQ_UNKNOWN, questions->events->len);
    for (size_t index = 0, offset = 0; index < count; offset += queries[index++].length) {
        queries[index].events = word_events(questions->events) + offset;
        queries[index].prefix_verdicts = questions->scratch->data + offset;
    }
    questions->unanswered |=
        !questions->oracle->answer(questions->oracle, queries, count, &questions->error);
    for (size_t index = 0; index < count; index++) {
        uint8_t verdict = queries[index].verdict;
        questions->unanswered |= verdict == WHYSEQ_UNKNOWN;
        g_byte_array_append(questions->verdicts, &verdict, 1);
    }
    g_array_set_size(questions->queries, 0);
    g_array_set_size(questions->events, 0);
}

void questions_add(Questions *questions, const Word *prefix, Event event, const Event *suffix,
                   size_t suffix_length)
{
    if (questions->unanswered)
        return;
    if (questions->asked)
        g_byte_array_set_size(questions->verdicts, 0);
    questions->asked = false;
    size_t start = questions->events->len;
    if (prefix)
        g_array_append_vals(questions->events, prefix->data, prefix->len);
    if (event != NO_EVENT)
        g_array_append_val(questions->events, event);
    g_array_append_vals(questions->events, suffix, suffix_length);
    Query query = {.length = questions->events->len - start};
    g_array_append_val(questions->queries, query);
    if (questions->events->len >= BATCH_EVENTS || questions->queries->len >= BATCH_QUERIES)
        send_batch(questions);
}

const uint8_t *questions_ask(Questions *questions)
{
    if (questions->queries->len)
        send_batch(questions);
    questions->asked = true;
    return questions->unanswered ? nullptr : questions->verdicts->data;
}

whyseq_verdict questions_ask_one(Questions *questions, const Word *prefix, const Event *suffix,
                                 size_t suffix_length)
{
    questions_add(questions, prefix, NO_EVENT, suffix, suffix_length);
    const uint8_t *verdicts = questions_ask(questions);
    return verdicts ? verdicts[0] : WHYSEQ_UNKNOWN;
}
