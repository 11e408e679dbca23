#include "runs/run.h"

#include "base/random.h"

typedef struct {
    const char *word;
    size_t length;
    whyseq_verdict verdict;
    bool only_a_verdict; /* Unlikely to be the name of an event. */
} VerdictWord;

#define WORD(text) text, sizeof(text) - 1

static const VerdictWord verdict_words[] = {
    {WORD("pass"), WHYSEQ_PASS, true},   {WORD("blocked"), WHYSEQ_BLOCKED, true},
    {WORD("fail"), WHYSEQ_FAIL, true},   {WORD("unknown"), WHYSEQ_UNKNOWN},
    {WORD("passed"), WHYSEQ_PASS, true}, {WORD("failed"), WHYSEQ_FAIL, true},
    {WORD("passes"), WHYSEQ_PASS},       {WORD("fails"), WHYSEQ_FAIL},
    {WORD("passing"), WHYSEQ_PASS},      {WORD("failing"), WHYSEQ_FAIL},
    {WORD("ok"), WHYSEQ_PASS},           {WORD("failure"), WHYSEQ_FAIL},
    {WORD("success"), WHYSEQ_PASS},      {WORD("error"), WHYSEQ_FAIL},
    {WORD("succeeded"), WHYSEQ_PASS},    {WORD("abnormal"), WHYSEQ_FAIL},
    {WORD("normal"), WHYSEQ_PASS},       {WORD("anomaly"), WHYSEQ_FAIL},
    {WORD("feasible"), WHYSEQ_PASS},     {WORD("infeasible"), WHYSEQ_BLOCKED},
    {WORD("skipped"), WHYSEQ_UNKNOWN},   {WORD("untested"), WHYSEQ_UNKNOWN},
};

const char *whyseq_verdict_name(whyseq_verdict verdict)
{
    static const char *const names[] = {"unknown", "pass", "fail", "blocked"};
    return (unsigned)verdict < WHYSEQ_VERDICT_COUNT ? names[verdict] : names[WHYSEQ_UNKNOWN];
}

static bool starts_with_verdict(const char *word, size_t length, const VerdictWord *known)
{
    /* Setting bit 5 lowers the case of a letter. */
    size_t matched = 0;
    while (matched < MIN(length, known->length) && (word[matched] | 0x20) == known->word[matched])
        matched++;
    return matched == known->length;
}

bool verdict_parse(const char *word, size_t length, whyseq_verdict *verdict)
{
    for (size_t index = 0; index < G_N_ELEMENTS(verdict_words); index++) {
        const VerdictWord *known = &verdict_words[index];
        if (known->length == length && starts_with_verdict(word, length, known)) {
            *verdict = known->verdict;
            return true;
        }
    }
    return false;
}

/* Whether what follows a verdict word was meant to end it. `::` goes on with a name. */
static bool ends_verdict(const char *rest, size_t length)
{
    static const char wide_colon[] = "\uff1a";
    if (length == 0 || rest[0] == ',' || rest[0] == ';')
        return true;
    if (rest[0] == ':')
        return length == 1 || rest[1] != ':';
    return length >= strlen(wide_colon) && memcmp(rest, wide_colon, strlen(wide_colon)) == 0;
}

bool verdict_is_mistyped(const char *word, size_t length)
{
    if (length == 0 || !strchr("pfb", word[0] | 0x20))
        return false;
    for (size_t index = 0; index < G_N_ELEMENTS(verdict_words); index++) {
        const VerdictWord *known = &verdict_words[index];
        if (known->only_a_verdict && starts_with_verdict(word, length, known) &&
            ends_verdict(word + known->length, length - known->length))
            return true;
    }
    return false;
}

uint64_t run_hash(const Run *run)
{
    enum {
        EVENTS_PER_CHUNK = sizeof(uint64_t) / sizeof(Event)
    };
    uint64_t hash = mix_bits(run->length + 1U);
    uint32_t done = 0;
    for (; done + EVENTS_PER_CHUNK <= run->length; done += EVENTS_PER_CHUNK) {
        uint64_t chunk;
        memcpy(&chunk, run->events + done, sizeof chunk);
        hash = mix_bits(hash ^ chunk);
    }
    for (; done < run->length; done++)
        hash = mix_bits(hash ^ run->events[done]);
    return hash;
}

bool run_same_events(const Run *left, const Run *right)
{
    return left->length == right->length &&
           (left->length == 0 ||
            memcmp(left->events, right->events, left->length * sizeof(Event)) == 0);
}
