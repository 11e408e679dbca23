/* Printing can cost more than predicting, so lines are put together from ready pieces. */
#include "formats/predictions.h"

#include <math.h>

#include "runs/alphabet_table.h"
#include "runs/spelling.h"

enum {
    FOUR_DIGITS = 10000,
    USUAL_REASON = 64
};

struct PredictionWriter {
    bool as_json, name_files;
    Piece *reasons; /* An empty one, and then each rule's, escaped. */
    size_t rule_count;
    char digits[FOUR_DIGITS + 1][4]; /* The last are those of 10,000. */
    uint8_t lengths[FOUR_DIGITS];    /* Without leading zeros. */
};

/* Appends text as it stands inside a JSON string, or in a column. */
static void append_escaped(GString *out, const char *text, bool as_json)
{
    size_t length = strlen(text), plain = 0;
    Cursor cursor = cursor_with_room(out, length);
    for (; (uint8_t)text[plain] >= ' ' && !(as_json && (text[plain] == '"' || text[plain] == '\\'));
         plain++)
        *cursor.at++ = text[plain];
    if (plain == length) {
        cursor_commit(&cursor);
        return;
    }
    size_t start = out->len;
    append_quoted(out, text);
    if (as_json)
        g_string_erase(g_string_truncate(out, out->len - 1), (gssize)start, 1);
}

static Piece escaped_piece(const char *text, bool as_json)
{
    GString *escaped = g_string_new(nullptr);
    append_escaped(escaped, text, as_json);
    size_t length = escaped->len;
    return (Piece){text_to_padded(escaped), length};
}

PredictionWriter *prediction_writer_new(const whyseq_model *trained, bool as_json, bool name_files)
{
    const GArray *rules = trained->explanation->rules;
    PredictionWriter *writer = g_new(PredictionWriter, 1);
    *writer = (PredictionWriter){as_json, name_files, g_new(Piece, rules->len + 1), rules->len};
    writer->reasons[0] = escaped_piece("", as_json);
    for (size_t rule = 0; rule < rules->len; rule++)
        writer->reasons[rule + 1] =
            escaped_piece(g_array_index(rules, RuleSummary, rule).sentence, as_json);
    for (unsigned number = 0; number < FOUR_DIGITS; number++)
        for (unsigned place = 4, rest = number; place-- > 0; rest /= 10) {
            writer->digits[number][place] = (char)('0' + rest % 10);
            writer->lengths[number] += rest > 0;
        }
    memset(writer->digits[FOUR_DIGITS], '0', sizeof *writer->digits);
    return writer;
}

void prediction_writer_free(PredictionWriter *writer)
{
    for (size_t index = 0; index <= writer->rule_count; index++)
        g_free((char *)writer->reasons[index].text);
    g_free(writer->reasons);
    g_free(writer);
}

ALWAYS_INLINE char *put_four_digits(const PredictionWriter *writer, char *at, uint32_t number)
{
    return mempcpy(at, writer->digits[number], sizeof *writer->digits);
}

/* Writes nothing for 0. */
ALWAYS_INLINE char *put_number(const PredictionWriter *writer, char *at, uint64_t number)
{
    if (G_UNLIKELY(number >= (uint64_t)FOUR_DIGITS * FOUR_DIGITS))
        return at + sprintf(at, "%" G_GUINT64_FORMAT, number);
    uint32_t first = (uint32_t)(number < FOUR_DIGITS ? number : (uint32_t)number / FOUR_DIGITS);
    size_t length = writer->lengths[first];
    memcpy(at, (const char *)&writer->digits[first + 1] - length, sizeof *writer->digits);
    if (number < FOUR_DIGITS)
        return at + length;
    return put_four_digits(writer, at + length, (uint32_t)number - first * FOUR_DIGITS);
}

/* With four decimals. */
ALWAYS_INLINE char *put_score(const PredictionWriter *writer, char *at, float score)
{
    uint32_t parts = MIN((uint32_t)(int32_t)(score * FOUR_DIGITS + 0.5F), FOUR_DIGITS);
    *at++ = (char)('0' + (parts == FOUR_DIGITS));
    return put_four_digits(writer, put_literal(at, "."), parts);
}

ALWAYS_INLINE char *put_escaped(Cursor *cursor, char *at, const char *unescaped, bool as_json)
{
    cursor->at = at;
    cursor_commit(cursor);
    append_escaped(cursor->text, unescaped, as_json);
    *cursor = cursor_on(cursor->text);
    return cursor->at;
}

ALWAYS_INLINE char *put_id(const PredictionWriter *writer, Cursor *cursor, const Run *run,
                           bool as_json)
{
    char *at = cursor->at;
    if (G_UNLIKELY(run->id))
        return put_escaped(cursor, at, run->id, as_json);
    if (G_UNLIKELY(writer->name_files))
        at = put_literal(put_escaped(cursor, at, run->file, as_json), ":");
    return put_number(writer, at, run->line);
}

/* The sentence of the rule that made the verdict bad, or an empty one. */
ALWAYS_INLINE Piece rule_reason(const PredictionWriter *writer, const Judgement *judgement)
{
    bool has_rule =
        ((uint32_t)judgement->rule < writer->rule_count) & (judgement->verdict != WHYSEQ_PASS);
    return writer->reasons[(uint32_t)(judgement->rule + 1) & -(uint32_t)has_rule];
}

VECTORISED static void append_columns(const PredictionWriter *writer, const Dataset *runs,
                                      const Findings *findings, GString *text)
{
    static const Phrase verdicts[] = {PHRASE("\tunknown\t"), PHRASE("\tpass\t"), PHRASE("\tfail\t"),
                                      PHRASE("\tblocked\t")};
    Cursor cursor = cursor_on(text);
    const Judgement *judgement = findings->judgements;
    const Span *own = findings->own_reasons;
    const char *own_text = findings->text->len ? findings->text->str : nullptr;
    for (const Run *run = runs->runs, *end = run + runs->count; run < end;
         run++, judgement++, own++) {
        char *at = put_id(writer, &cursor, run, false);
        at = put_phrase(at, &verdicts[judgement->verdict]);
        if (!isnan(judgement->score))
            at = put_score(writer, at, judgement->score);
        cursor.at = put_literal(put_number(writer, put_literal(at, "\t"), judgement->step), "\t");
        Piece reason = rule_reason(writer, judgement);
        at = put_piece(cursor_reserve(&cursor, reason.length + own->length), reason, USUAL_REASON);
        /* An own reason is made of words, which hold no tab or line break. */
        if (own_text)
            at = put_piece(at, (Piece){own_text + own->start, own->length}, PIECE_PADDING);
        cursor.at = put_literal(at, "\n");
    }
    cursor_commit(&cursor);
}

VECTORISED static void append_objects(const PredictionWriter *writer, const Dataset *runs,
                                      const Findings *findings, GString *text)
{
    static const Phrase verdicts[] = {PHRASE("unknown"), PHRASE("pass"), PHRASE("fail"),
                                      PHRASE("blocked")};
    Cursor cursor = cursor_on(text);
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        Judgement judgement = findings->judgements[index];
        cursor.at = put_literal(cursor.at, "{\"id\":\"");
        char *at = put_literal(put_id(writer, &cursor, run, true), "\",\"verdict\":\"");
        at = put_literal(put_phrase(at, &verdicts[judgement.verdict]), "\",\"score\":");
        at = isnan(judgement.score) ? put_literal(at, "null")
                                    : put_score(writer, at, judgement.score);
        if (judgement.step) {
            at = put_number(writer, put_literal(at, ",\"step\":"), judgement.step);
            at = put_escaped(&cursor, put_literal(at, ",\"event\":\""),
                             alphabet_name(runs->alphabet, run->events[judgement.step - 1]), true);
            at = put_literal(at, "\",\"reason\":\"");
        } else {
            at = put_literal(at, ",\"step\":null,\"event\":null,\"reason\":\"");
        }
        Span own = findings->own_reasons[index];
        cursor.at =
            own.length ? put_escaped(&cursor, at, findings->text->str + own.start, true) : at;
        Piece reason = rule_reason(writer, &judgement);
        at = put_piece(cursor_reserve(&cursor, reason.length), reason, USUAL_REASON);
        cursor.at = put_literal(at, "\"}\n");
    }
    cursor_commit(&cursor);
}

void prediction_writer_append(const PredictionWriter *writer, const Dataset *runs,
                              const Findings *findings, GString *text)
{
    if (writer->as_json)
        append_objects(writer, runs, findings, text);
    else
        append_columns(writer, runs, findings, text);
}
