/* Angluin's observation table. Its rows form a prefix tree, and its columns are the separators. */
#include "automata/state_set.h"
#include "learn/lstar/method.h"

constexpr int LOWER = 0; /* The `first_child` of a row in the lower part. */
constexpr int ROW_LIMIT = 1 << 21;
constexpr int WORD_EVENT_LIMIT = 1
                                 << 27; /* On the words of the rows that one counterexample adds. */

typedef struct {
    Word *word;
    uint32_t first_child; /* The row of word + event is first_child + event. */
    uint32_t kind;        /* Rows of one kind agree in every column. */
    GByteArray *cells;
} Row;

typedef struct {
    Method method;
    GArray *rows;
    GArray *upper;           /* Row numbers, in the order in which they moved up. */
    GArray *representatives; /* For each kind: its first upper row, or NO_STATE. */
} ObservationTable;

static Row *row_at(const ObservationTable *table, uint32_t index)
{
    return &g_array_index(table->rows, Row, index);
}

static uint32_t *representative_of(const ObservationTable *table, uint32_t row)
{
    return &g_array_index(table->representatives, uint32_t, row_at(table, row)->kind);
}

static void add_row(ObservationTable *table, Word *word)
{
    Row row = {word, LOWER, 0, g_byte_array_new()};
    g_array_append_val(table->rows, row);
}

static bool move_up(ObservationTable *table, uint32_t index)
{
    if (row_at(table, index)->first_child != LOWER)
        return true;
    uint32_t event_count = table->method.hypothesis->dfa.event_count;
    if (table->rows->len + event_count > ROW_LIMIT)
        return false;
    row_at(table, index)->first_child = table->rows->len;
    g_array_append_val(table->upper, index);
    for (uint32_t event = 0; event < event_count; event++)
        add_row(table, word_new(row_at(table, index)->word, &(Event){event}, 1));
    return true;
}

static bool fill_cells(ObservationTable *table)
{
    const Hypothesis *hypothesis = table->method.hypothesis;
    uint32_t columns = hypothesis->separators->len;
    bool complete = true;
    for (uint32_t index = 0; index < table->rows->len; index++) {
        const Row *row = row_at(table, index);
        for (uint32_t column = row->cells->len; column < columns; column++, complete = false) {
            const Word *suffix = hypothesis_separator(hypothesis, column)->suffix;
            questions_add(table->method.questions, row->word, NO_EVENT, word_events(suffix),
                          suffix->len);
        }
    }
    const uint8_t *verdicts = complete ? nullptr : questions_ask(table->method.questions);
    for (uint32_t index = 0; verdicts && index < table->rows->len; index++) {
        GByteArray *cells = row_at(table, index)->cells;
        uint32_t missing = columns - cells->len;
        g_byte_array_append(cells, verdicts, missing);
        verdicts += missing;
    }
    return complete || verdicts;
}

/* Finds the rows' kinds and the kinds' representatives. */
static bool classify_rows(ObservationTable *table)
{
    g_auto(StateSet) kinds = {.state_size = table->method.hypothesis->separators->len};
    for (uint32_t index = 0; index < table->rows->len; index++) {
        Row *row = row_at(table, index);
        row->kind = state_set_add(&kinds, row->cells->data, &table->method.questions->error);
        if (row->kind == NO_STATE)
            return false;
    }
    g_array_set_size(table->representatives, kinds.count);
    memset(table->representatives->data, 0xff, kinds.count * sizeof(uint32_t));
    for (uint32_t place = table->upper->len; place-- > 0;) {
        uint32_t index = g_array_index(table->upper, uint32_t, place);
        *representative_of(table, index) = index;
    }
    return kinds.count <= table->method.hypothesis->state_limit;
}

/* Moves up one row of each kind that the upper part lacks. */
static bool make_closed(ObservationTable *table)
{
    for (uint32_t index = 0, count = table->rows->len; index < count; index++) {
        if (*representative_of(table, index) != NO_STATE)
            continue;
        *representative_of(table, index) = index;
        if (!move_up(table, index))
            return false;
    }
    return true;
}

/* Adds a column if two upper rows agree and their successors do not. */
static bool find_inconsistency(ObservationTable *table)
{
    Hypothesis *hypothesis = table->method.hypothesis;
    for (uint32_t place = 0; place < table->upper->len; place++) {
        uint32_t index = g_array_index(table->upper, uint32_t, place);
        const Row *twin = row_at(table, *representative_of(table, index));
        for (uint32_t event = 0; event < hypothesis->dfa.event_count; event++) {
            const Row *left = row_at(table, row_at(table, index)->first_child + event);
            const Row *right = row_at(table, twin->first_child + event);
            if (left->kind == right->kind)
                continue;
            uint32_t column = 0;
            while (left->cells->data[column] == right->cells->data[column])
                column++;
            const Word *rest = hypothesis_separator(hypothesis, column)->suffix;
            Word *suffix = word_new(nullptr, word_events(rest), rest->len);
            hypothesis_add_separator(hypothesis, g_array_prepend_vals(suffix, &(Event){event}, 1),
                                     hypothesis->separators->len - 1);
            return true;
        }
    }
    return false;
}

/* Kinds are numbered as rows first show them, so a kind is a state and the start is 0. */
static void build_hypothesis(const ObservationTable *table)
{
    Hypothesis *hypothesis = table->method.hypothesis;
    Dfa *dfa = &hypothesis->dfa;
    hypothesis_remove_states(hypothesis);
    for (uint32_t state = 0; state < table->representatives->len; state++) {
        const Row *row = row_at(table, g_array_index(table->representatives, uint32_t, state));
        hypothesis_add_state(hypothesis, g_array_ref(row->word), row->cells->data[0]);
        hypothesis->states[state].last_separator = hypothesis->separators->len - 1;
        if (dfa->verdicts[state] == WHYSEQ_BLOCKED)
            continue;
        for (uint32_t event = 0; event < dfa->event_count; event++)
            dfa->next[(size_t)state * dfa->event_count + event] =
                row_at(table, row->first_child + event)->kind;
    }
}

static bool close_table(Method *method)
{
    ObservationTable *table = (ObservationTable *)method;
    for (;;) {
        uint32_t upper_count = table->upper->len;
        if (!fill_cells(table) || !classify_rows(table) || !make_closed(table))
            return false;
        if (table->upper->len == upper_count && !find_inconsistency(table))
            break;
    }
    build_hypothesis(table);
    return true;
}

static bool refine_table(Method *method, const Word *counterexample,
                         [[maybe_unused]] whyseq_verdict verdict)
{
    ObservationTable *table = (ObservationTable *)method;
    /* The rows' words together grow with the square of the counterexample's length. */
    uint64_t length = counterexample->len;
    if (length * length * method->hypothesis->dfa.event_count > WORD_EVENT_LIMIT)
        return false;
    uint32_t row = 0;
    for (uint32_t index = 0; index < length; index++) {
        row = row_at(table, row)->first_child + word_events(counterexample)[index];
        if (!move_up(table, row))
            return false;
    }
    return true;
}

static void free_table(Method *method)
{
    ObservationTable *table = (ObservationTable *)method;
    for (uint32_t index = 0; index < table->rows->len; index++) {
        g_array_unref(row_at(table, index)->word);
        g_byte_array_unref(row_at(table, index)->cells);
    }
    g_array_unref(table->rows);
    g_array_unref(table->upper);
    g_array_unref(table->representatives);
    g_free(table);
}

Method *observation_table_new(Hypothesis *hypothesis, Questions *questions)
{
    ObservationTable *table = g_new(ObservationTable, 1);
    *table =
        (ObservationTable){.method = {close_table, refine_table, free_table, hypothesis, questions},
                           .rows = g_array_new(false, false, sizeof(Row)),
                           .upper = g_array_new(false, false, sizeof(uint32_t)),
                           .representatives = g_array_new(false, false, sizeof(uint32_t))};
    hypothesis_add_separator(hypothesis, word_new(nullptr, nullptr, 0), NO_SEPARATOR);
    add_row(table, word_new(nullptr, nullptr, 0));
    move_up(table, 0);
    return &table->method;
}
