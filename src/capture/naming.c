#include "capture/naming.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "capture/symbols.h"
#include "runs/alphabet.h"

struct Naming {
    const CaptureOptions *options;
    Symbols *symbols;
    Alphabet *alphabet; /* Of the latest trace. It checks, normalises and quotes the names. */
    const char **words;
};

Naming *naming_new(const CaptureOptions *options, const Job *job)
{
    Naming *naming = g_new(Naming, 1);
    *naming = (Naming){options, symbols_new(job), alphabet_new()};
    return naming;
}

void naming_free(Naming *naming)
{
    symbols_free(naming->symbols);
    alphabet_free(naming->alphabet);
    g_free(naming->words);
    g_free(naming);
}

static bool any_matches(const char *const *patterns, const char *name, const char *stem)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0 || fnmatch(*patterns, stem, 0) == 0)
            return true;
    return false;
}

/* Leaves `event` alone if the patterns drop the name. */
static bool keep_name(Naming *naming, const char *name, const char *stem, Event *event,
                      whyseq_error **error)
{
    const CaptureOptions *options = naming->options;
    if ((*options->include && !any_matches(options->include, name, stem)) ||
        any_matches(options->exclude, name, stem))
        return true;
    *event = alphabet_add(naming->alphabet, name, strlen(name), error);
    if (*event != NO_EVENT)
        return true;
    g_autofree char *shown = g_strescape(name, nullptr);
    return fail_within(error, "event \"%.60s\", which --exclude can drop: ", shown);
}

static bool name_site(Naming *naming, const Trace *trace, TraceSite site, Event *event,
                      whyseq_error **error)
{
    g_autofree char *text = trace_text(trace, site);
    *event = NO_EVENT;
    if (site.kind == SITE_FUNCTION || site.kind == SITE_BRANCH) {
        const CodeName *code =
            symbols_name(naming->symbols, text, site.value, site.kind == SITE_BRANCH, error);
        return code && keep_name(naming, code->name, code->stem, event, error);
    }
    if (site.kind != SITE_NAMED && site.kind != SITE_VALUED)
        return true;
    char direction = g_ascii_tolower(site.direction);
    const char *prefix = direction == 'i' ? "in:" : direction == 'o' ? "out:" : "";
    g_autofree char *name = site.kind == SITE_VALUED
                                ? g_strdup_printf("%s%s=%" PRId64, prefix, text, site.value)
                                : g_strconcat(prefix, text, nullptr);
    return keep_name(naming, name, text, event, error);
}

const char *const *naming_words(Naming *naming, const Trace *trace, whyseq_error **error)
{
    symbols_refresh(naming->symbols);
    alphabet_free(naming->alphabet);
    naming->alphabet = alphabet_new();
    size_t count = trace->site_count + 1;
    g_autofree Event *events = g_new(Event, count);
    for (size_t i = 0; i < count; i++)
        if (!name_site(naming, trace, trace_site(trace, i), &events[i], error))
            return nullptr;
    naming->words = g_renew(const char *, naming->words, count);
    for (size_t i = 0; i < count; i++)
        naming->words[i] =
            events[i] == NO_EVENT ? nullptr : alphabet_word(naming->alphabet, events[i]);
    naming->words[0] = nullptr;
    return naming->words;
}
