/* Patterns in a model file. A vote has hundreds, so each part is one flat array of whole numbers:
 * every list in it is preceded by its length. */
#include "learn/rules/patterns/model.h"

static void put(json_t *numbers, int64_t value)
{
    json_array_append_new(numbers, json_integer(value));
}

static void put_events(json_t *numbers, const Event *events, size_t length)
{
    put(numbers, length);
    for (size_t index = 0; index < length; index++)
        put(numbers, events[index] == BOUNDARY ? -1 : events[index]);
}

static void put_pattern(json_t *numbers, const Pattern *pattern)
{
    put_events(numbers, pattern->phrase.events, pattern->phrase.length);
    put(numbers, pattern->broken);
    put(numbers, pattern->condition_count);
    for (unsigned index = 0; index < pattern->condition_count; index++) {
        const Condition *condition = &pattern->conditions[index];
        for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
            put_events(numbers, condition->counter.triggers[trigger].events,
                       condition->counter.triggers[trigger].length);
        put(numbers, condition->level);
        put(numbers, condition->below);
    }
}

static json_t *save_book(const RuleBook *book)
{
    json_t *numbers = json_array();
    put(numbers, book->patterns.count);
    for (uint32_t pattern = 0; pattern < book->patterns.count; pattern++)
        put_pattern(numbers, &book_patterns(book)[pattern]);
    put(numbers, book->rules.count);
    for (uint32_t number = 0; number < book->rules.count; number++) {
        const PatternRule *rule = &book_rules(book)[number];
        put(numbers, rule->clause_count);
        for (unsigned index = 0; index < rule->clause_count; index++) {
            put(numbers, rule->clauses[index].pattern);
            put(numbers, rule->clauses[index].level);
            put(numbers, rule->clauses[index].below);
        }
    }
    return numbers;
}

static json_t *save_evidence(const Patterns *patterns)
{
    json_t *numbers = json_array();
    put(numbers, patterns->bad_runs);
    put(numbers, patterns->unflagged_runs);
    put(numbers, patterns->missed_runs);
    for (size_t rule = 0; rule < patterns_rule_count(patterns); rule++) {
        const Evidence *evidence = &patterns->evidence[rule];
        put(numbers, evidence->held);
        put(numbers, evidence->exceptions);
        put_events(numbers, evidence->example, evidence->example_length);
    }
    return numbers;
}

static json_t *save_weights(const Vote *vote)
{
    json_t *numbers = json_array();
    put(numbers, vote->bias);
    put(numbers, vote->threshold);
    for (uint32_t rule = 0; rule < vote->book->rules.count; rule++)
        put(numbers, vote->weights[rule]);
    put(numbers, vote->precedent_count);
    for (size_t index = 0; index < vote->precedent_count; index++) {
        put(numbers, vote->precedents[index].digest);
        put(numbers, vote->precedents[index].votes);
    }
    return numbers;
}

json_t *patterns_save(const Patterns *patterns)
{
    const Vote *vote = patterns->vote;
    return json_pack("{so so so* so*}", "list", save_book(patterns->list), "evidence",
                     save_evidence(patterns), "voters", vote ? save_book(vote->book) : nullptr,
                     "weights", vote ? save_weights(vote) : nullptr);
}

/* After a bad number it yields each range's minimum, so that readers need check only at the end. */
typedef struct {
    const char *key;
    const json_t *numbers;
    size_t position;
    int64_t event_count;
    bool damaged;
} Reader;

static Reader open_reader(const json_t *json, const char *key, const Alphabet *alphabet)
{
    return (Reader){key, json_object_get(json, key), 0, alphabet_size(alphabet)};
}

static bool close_reader(const Reader *reader, whyseq_error **error)
{
    return (!reader->damaged && reader->position == json_array_size(reader->numbers)) ||
           fail_field(error, reader->key);
}

static int64_t take(Reader *reader, int64_t minimum, int64_t maximum)
{
    const json_t *number = json_array_get(reader->numbers, reader->position++);
    int64_t value = json_integer_value(number);
    reader->damaged |= !json_is_integer(number) || value < minimum || value > maximum;
    return reader->damaged ? minimum : value;
}

static size_t take_length(Reader *reader)
{
    return take(reader, 0, json_array_size(reader->numbers));
}

static Phrase take_phrase(Reader *reader, unsigned shortest)
{
    Phrase phrase = {.length = take(reader, shortest, MAX_PHRASE)};
    for (int index = 0; index < phrase.length; index++) {
        bool outermost = index == 0 || index == phrase.length - 1;
        phrase.events[index] = (Event)take(reader, outermost ? -1 : 0, reader->event_count - 1);
    }
    return phrase;
}

static Pattern take_pattern(Reader *reader)
{
    Pattern pattern = {.phrase = take_phrase(reader, 1)};
    pattern.broken = take(reader, 0, pattern.phrase.length > 1);
    pattern.condition_count = take(reader, 0, pattern.broken ? 0 : MAX_CONDITIONS);
    for (unsigned index = 0; index < pattern.condition_count; index++) {
        Condition *condition = &pattern.conditions[index];
        for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++)
            condition->counter.triggers[trigger] = take_phrase(reader, 0);
        condition->level = take(reader, 1, MAX_COUNTER);
        condition->below = take(reader, 0, 1);
    }
    return pattern;
}

static PatternRule take_rule(Reader *reader, int64_t pattern_count)
{
    PatternRule rule = {.clause_count = take(reader, 1, MAX_CLAUSES)};
    for (unsigned index = 0; index < rule.clause_count; index++) {
        rule.clauses[index].pattern = take(reader, 0, pattern_count - 1);
        rule.clauses[index].level = take(reader, 1, UINT16_MAX);
        rule.clauses[index].below = take(reader, 0, 1);
    }
    return rule;
}

static RuleBook *load_book(Reader reader, whyseq_error **error)
{
    g_autoptr(RuleBook) book = book_new();
    for (uint32_t index = 0, count = take(&reader, 0, MAX_BOOK_SIZE); index < count; index++) {
        Pattern pattern = take_pattern(&reader);
        reader.damaged |= state_set_add(&book->patterns, &pattern, error) != index;
    }
    for (uint32_t index = 0, count = take(&reader, 0, MAX_BOOK_SIZE); index < count; index++) {
        PatternRule rule = take_rule(&reader, book->patterns.count);
        reader.damaged |= state_set_add(&book->rules, &rule, error) != index;
    }
    bool loaded = close_reader(&reader, error) && book_close(book, reader.event_count, error);
    return loaded ? g_steal_pointer(&book) : nullptr;
}

static bool load_evidence(Reader reader, Patterns *patterns, whyseq_error **error)
{
    patterns->bad_runs = take(&reader, 0, UINT32_MAX);
    patterns->unflagged_runs = take(&reader, 0, UINT32_MAX);
    patterns->missed_runs = take(&reader, 0, MIN(patterns->bad_runs, patterns->unflagged_runs));
    patterns->evidence = g_new0(Evidence, patterns_rule_count(patterns));
    for (size_t rule = 0; rule < patterns_rule_count(patterns); rule++) {
        Evidence *evidence = &patterns->evidence[rule];
        evidence->held = take(&reader, 0, patterns->bad_runs);
        evidence->exceptions = take(&reader, 0, UINT32_MAX);
        evidence->example_length = take_length(&reader);
        evidence->example = g_new(Event, evidence->example_length + 1);
        for (uint32_t step = 0; step < evidence->example_length; step++)
            evidence->example[step] = take(&reader, 0, reader.event_count - 1);
    }
    return close_reader(&reader, error);
}

static bool load_weights(Reader reader, Vote *vote, whyseq_error **error)
{
    vote->bias = take(&reader, -MAX_VOTES, MAX_VOTES);
    vote->threshold = take(&reader, -MAX_VOTES, MAX_VOTES);
    vote->weights = g_new(int32_t, vote->book->rules.count);
    for (uint32_t rule = 0; rule < vote->book->rules.count; rule++)
        vote->weights[rule] = take(&reader, -MAX_VOTES, MAX_VOTES);
    vote->precedent_count = take_length(&reader);
    vote->precedents = g_new(Precedent, vote->precedent_count);
    for (size_t index = 0; index < vote->precedent_count; index++) {
        int64_t least = index ? vote->precedents[index - 1].digest : 0;
        vote->precedents[index].digest = take(&reader, least, INT64_MAX);
        vote->precedents[index].votes = take(&reader, -MAX_VOTES, MAX_VOTES);
    }
    return close_reader(&reader, error);
}

Patterns *patterns_load(const json_t *json, const Alphabet *alphabet, whyseq_error **error)
{
    g_autoptr(Patterns) patterns = g_new0(Patterns, 1);
    patterns->alphabet = alphabet;
    patterns->list = load_book(open_reader(json, "list", alphabet), error);
    patterns->watch =
        patterns->list ? watch_new(patterns->list, alphabet_size(alphabet), error) : nullptr;
    if (!patterns->watch ||
        !load_evidence(open_reader(json, "evidence", alphabet), patterns, error))
        return nullptr;
    if (json_object_get(json, "voters") || json_object_get(json, "weights")) {
        Vote *vote = patterns->vote = g_new0(Vote, 1);
        vote->book = load_book(open_reader(json, "voters", alphabet), error);
        if (!vote->book || !load_weights(open_reader(json, "weights", alphabet), vote, error))
            return nullptr;
    }
    return g_steal_pointer(&patterns);
}
