/* Short texts that users and their runners write: patterns, settings, specs and replies. */
#include "api/registry.h"
#include "automata/regex.h"
#include "features/feature_set.h"
#include "formats/read_options.h"
#include "fuzz/harness.h"
#include "model/spec.h"
#include "suite/cover.h"
#include "suite/protocol.h"

enum {
    MOST_STATES = 64
};

static Dataset *events;

int LLVMFuzzerInitialize([[maybe_unused]] int *count, [[maybe_unused]] char ***arguments)
{
    events = runs_from_text("pass: a b c menu.open row[2] \"save as\" é");
    return 0;
}

static void try_pattern(const char *text)
{
    size_t event_count = alphabet_size(events->alphabet);
    g_autoptr(RegexPool) pool = regex_pool_new(event_count);
    const Regex *regex = nullptr;
    whyseq_error *error = nullptr;
    if (!check_outcome(regex_parse(pool, text, events->alphabet, &regex, &error), &error))
        return;
    g_autoptr(GString) grep = g_string_new(nullptr);
    regex_append_grep(grep, regex, events->alphabet);
    g_autoptr(Dfa) dfa = regex_to_dfa(regex, event_count, MOST_STATES, &error);
    check_outcome(dfa, &error);
}

static void try_settings(const char *text)
{
    g_autoptr(whyseq_settings) settings = settings_from_words(text);
    whyseq_error *error = nullptr;
    check_outcome(whyseq_settings_read(settings, read_options, &(ReadOptions){}, &error), &error);
    check_outcome(feature_set_read(settings, &(FeatureSet){}, &error), &error);
    g_autoptr(whyseq_settings) qualified = spec_qualify(
        (const char *[]){"svm", "net", "ensemble", nullptr}, settings, learner_catalog(), &error);
    check_outcome(qualified, &error);
}

static void try_spec(const char *text)
{
    whyseq_error *error = nullptr;
    g_autoptr(whyseq_settings) settings = spec_settings(text, nullptr, learner_catalog(), &error);
    check_outcome(settings, &error);
}

static void try_criterion(const char *text)
{
    whyseq_error *error = nullptr;
    check_outcome(criterion_parse(text, &(Criterion){}, &error), &error);
}

static void try_reply(const uint8_t *data, size_t size)
{
    g_autoptr(GString) line = g_string_new_len((const char *)data, (gssize)size);
    Reply reply;
    if (reply_parse(line, &reply))
        g_assert_cmpuint(reply.verdict, <, WHYSEQ_VERDICT_COUNT);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    try_pattern(text);
    try_settings(text);
    try_spec(text);
    try_criterion(text);
    try_reply(data, size);
    return 0;
}
