/* Printing is a third of predicting with rules, so lines are put together from ready pieces. */
#include "formats/predictions.h"

#include <math.h>

/* Short text that is copied as one vector. */
typedef struct {
    char text[31];
    uint8_t length;
} Piece;

#define PIECE(text)                                                                                \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

typedef struct {
    Piece start, verdicts[WHYSEQ_VERDICT_COUNT], before_step, absent, end_without_reason;
} Layout;

#define VERDICT_PIECES(before, after)                                                              \
    {                                                                                              \
        PIECE(before "unknown" after), PIECE(before "pass" after), PIECE(before "fail" after),     \
            PIECE(before "blocked" after)                                                          \
    }

static const Layout tabbed = {PIECE(""), VERDICT_PIECES("\t", "\t"), PIECE("\t"), PIECE(""),
                              PIECE("\t\n")};
static const Layout json = {
    PIECE("{\"id\":\""), VERDICT_PIECES("\",\"verdict\":\"", "\",\"score\":"), PIECE(",\"step\":"),
    PIECE("null"), PIECE(",\"event\":null,\"reason\":\"\"}\n")};

enum {
    ROOM_FOR_PIECES = 256
};

struct PredictionWriter {
    const whyseq_model *trained;
    bool as_json, name_files;
    GPtrArray *rule_endings; /* For each rule, a GString: its reason and the end of the line. */
};

/* Appends text as it stands inside a JSON string, or in a column. */
static void append_escaped(GString *out, const char *text, bool as_json)
{
    size_t length = 0;
    while ((uint8_t)text[length] >= ' ' && !(as_json && strchr("\"\\", text[length])))
        length++;
    if (!text[length]) {
        g_string_append_len(out, text, (gssize)length);
        return;
    }
    size_t start = out->len;
    append_quoted(out, text);
    if (as_json)
        g_string_erase(g_string_truncate(out, out->len - 1), (gssize)start, 1);
}

static void append_ending(GString *out, const char *reason, bool as_json)
{
    g_string_append(out, as_json ? ",\"reason\":\"" : "\t");
    append_escaped(out, reason, as_json);
    g_string_append(out, as_json ? "\"}\n" : "\n");
}

static void free_string(void *string)
{
    g_string_free(string, true);
}

PredictionWriter *prediction_writer_new(const whyseq_model *trained, bool as_json, bool name_files)
{
    PredictionWriter *writer = g_new(PredictionWriter, 1);
    *writer = (PredictionWriter){trained, as_json, name_files,
                                 g_ptr_array_new_with_free_func(free_string)};
    const GArray *rules = trained->explanation->rules;
    for (size_t rule = 0; rule < rules->len; rule++) {
        GString *ending = g_string_new(NULL);
        append_ending(ending, g_array_index(rules, RuleSummary, rule).sentence, as_json);
        g_ptr_array_add(writer->rule_endings, ending);
    }
    return writer;
}

void prediction_writer_free(PredictionWriter *writer)
{
    g_ptr_array_unref(writer->rule_endings);
    g_free(writer);
}

/* Where to write up to `size` bytes; `commit` then says how far that went. */
static inline char *reserve(GString *text, size_t size)
{
    size_t length = text->len;
    if (length + size >= text->allocated_len)
        g_string_truncate(g_string_set_size(text, length + size), length);
    return text->str + length;
}

static inline void commit(GString *text, char *end)
{
    *end = '\0';
    text->len = (size_t)(end - text->str);
}

static inline char *put_piece(char *at, const Piece *piece)
{
    memcpy(at, piece, sizeof *piece);
    return at + piece->length;
}

static inline char *put_number(char *at, uint64_t number)
{
    char *end = at + 1;
    for (uint64_t bound = 10; bound <= number && end < at + 19; bound *= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

/* With four decimals. */
static inline char *put_score(char *at, float score)
{
    uint32_t parts = (uint32_t)(CLAMP(score, 0, 1) * 10000 + 0.5F);
    const char digits[] = {'0' + parts / 10000,     '.',
                           '0' + parts / 1000 % 10, '0' + parts / 100 % 10,
                           '0' + parts / 10 % 10,   '0' + parts % 10};
    memcpy(at, digits, sizeof digits);
    return at + sizeof digits;
}

static void append_start(const PredictionWriter *writer, const Layout *layout, const Run *run,
                         const Judgement *judgement, GString *text)
{
    char *at = put_piece(reserve(text, ROOM_FOR_PIECES), &layout->start);
    if (run->id || writer->name_files) {
        commit(text, at);
        append_escaped(text, run->id ? run->id : run->file, writer->as_json);
        at = reserve(text, ROOM_FOR_PIECES);
        *at = ':';
        at += !run->id;
    }
    if (!run->id)
        at = put_number(at, run->line);
    at = put_piece(at, &layout->verdicts[judgement->verdict]);
    at = isnan(judgement->score) ? put_piece(at, &layout->absent) : put_score(at, judgement->score);
    at = put_piece(at, &layout->before_step);
    commit(text,
           judgement->step ? put_number(at, judgement->step) : put_piece(at, &layout->absent));
}

static void append_json_event(const Run *run, const Alphabet *alphabet, uint32_t step,
                              GString *text)
{
    g_string_append(text, step ? ",\"event\":\"" : ",\"event\":null");
    if (step) {
        append_escaped(text, alphabet_name(alphabet, run->events[step - 1]), true);
        g_string_append_c(text, '"');
    }
}

void prediction_writer_append(const PredictionWriter *writer, const Dataset *runs,
                              const Findings *findings, GString *text)
{
    const Layout *layout = writer->as_json ? &json : &tabbed;
    for (size_t index = 0; index < runs->count; index++) {
        const Judgement *judgement = &findings->judgements[index];
        append_start(writer, layout, &runs->runs[index], judgement, text);
        if (judgement->verdict == WHYSEQ_PASS && !judgement->step) {
            commit(text, put_piece(reserve(text, ROOM_FOR_PIECES), &layout->end_without_reason));
            continue;
        }
        if (writer->as_json)
            append_json_event(&runs->runs[index], runs->alphabet, judgement->step, text);
        if ((uint32_t)judgement->rule < writer->rule_endings->len) {
            const GString *ending = writer->rule_endings->pdata[judgement->rule];
            commit(text, mempcpy(reserve(text, ending->len), ending->str, ending->len));
        } else {
            append_ending(text, findings_reason(findings, writer->trained, index), writer->as_json);
        }
    }
}
