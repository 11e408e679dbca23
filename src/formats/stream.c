#include "formats/stream.h"

#include <stdatomic.h>

#include "formats/lines.h"

/* Blocks a thread may run ahead of the output, so that a slow core holds up no other. */
constexpr int LEAD = 2;

/* What comes of one block. */
typedef struct {
    GString *text;
    whyseq_error *error;
    bool waits; /* For its turn to be written. */
} Outcome;

/* Threads take turns to read a block and work on theirs at once. The output keeps its order. */
typedef struct {
    const Reading *reading;
    const Digestion *digestion;
    LineSource *source;
    GMutex read_lock;
    uint64_t blocks_read;
    GMutex write_lock;
    GCond written;
    uint64_t blocks_written;
    Outcome *early; /* A ring, by turn, of those that were ready before their turn. */
    size_t ring_size;
    whyseq_error *error; /* That of the first block with one. */
    atomic_bool finished;
} Relay;

typedef struct {
    RunSink sink;
    LineBlock *block;
    Outcome outcome;
} Leg;

/* Returns the block's turn to write. */
static uint64_t read_block(Relay *relay, Leg *leg)
{
    Reading reading = *relay->reading;
    reading.sink = &leg->sink;
    whyseq_error **error = &leg->outcome.error;
    g_mutex_lock(&relay->read_lock);
    uint64_t turn = relay->blocks_read++;
    bool filled = !relay->finished && check_not_cancelled(&reading, error) &&
                  line_block_fill(leg->block, error) && !line_block_is_empty(leg->block);
    bool needs_source = filled && line_block_needs_source(leg->block);
    if (!filled || (needs_source && !line_block_parse(leg->block, &reading, error)))
        relay->finished = true;
    g_mutex_unlock(&relay->read_lock);
    if (filled && !needs_source)
        line_block_parse(leg->block, &reading, error);
    return turn;
}

static void write_outcome(Relay *relay, Outcome *outcome)
{
    if (!relay->error)
        write_text(outcome->text, relay->digestion->output, &relay->error);
    if (outcome->error)
        fail_with(&relay->error, g_steal_pointer(&outcome->error));
    outcome->waits = false;
    relay->blocks_written++;
}

static Outcome *ring_place(const Relay *relay, uint64_t turn)
{
    return &relay->early[turn % relay->ring_size];
}

/* Writes the outcome and those that waited for it, or leaves it to wait and takes a spare. */
static void hand_in(Relay *relay, Outcome *outcome, uint64_t turn)
{
    g_mutex_lock(&relay->write_lock);
    if (outcome->error)
        relay->finished = true;
    while (turn - relay->blocks_written >= relay->ring_size)
        g_cond_wait(&relay->written, &relay->write_lock);
    if (turn == relay->blocks_written) {
        write_outcome(relay, outcome);
        while (ring_place(relay, relay->blocks_written)->waits)
            write_outcome(relay, ring_place(relay, relay->blocks_written));
        g_cond_broadcast(&relay->written);
    } else {
        Outcome spare = *ring_place(relay, turn);
        *ring_place(relay, turn) = (Outcome){outcome->text, outcome->error, .waits = true};
        *outcome = spare;
    }
    if (relay->error)
        relay->finished = true;
    g_mutex_unlock(&relay->write_lock);
}

static void run_leg(void *context, [[maybe_unused]] size_t index, [[maybe_unused]] int worker)
{
    Relay *relay = context;
    const Digestion *digestion = relay->digestion;
    g_autoptr(LineBlock) block = line_block_new(relay->source);
    Leg leg = {{dataset_new(digestion->alphabet)}, block, {g_string_new(nullptr)}};
    while (!relay->finished) {
        uint64_t turn = read_block(relay, &leg);
        digestion->digest(digestion->context, leg.sink.runs, 1, leg.outcome.text,
                          &leg.outcome.error);
        hand_in(relay, &leg.outcome, turn);
        dataset_clear(leg.sink.runs);
        /* Forget new names, which would otherwise pile up. */
        if (alphabet_size(leg.sink.runs->alphabet) > alphabet_size(digestion->alphabet)) {
            whyseq_runs_free(leg.sink.runs);
            leg.sink.runs = dataset_new(digestion->alphabet);
        }
    }
    whyseq_runs_free(leg.sink.runs);
    g_string_free(leg.outcome.text, true);
}

static bool stream_lines(const LineFormat *format, const Reading *reading,
                         const Digestion *digestion, whyseq_error **error)
{
    g_autoptr(LineSource) source = line_source_new(reading->input, format);
    Relay relay = {reading, digestion, source};
    g_mutex_init(&relay.read_lock);
    g_mutex_init(&relay.write_lock);
    g_cond_init(&relay.written);
    /* Starting a thread takes longer than all the work on a small file. */
    int threads = line_source_is_one_block(source) ? 1 : reading->job->threads;
    relay.ring_size = (size_t)threads * LEAD;
    relay.early = g_new0(Outcome, relay.ring_size);
    for (size_t place = 0; place < relay.ring_size; place++)
        relay.early[place].text = g_string_new(nullptr);
    parallel_for(threads, (size_t)threads, run_leg, &relay);
    for (size_t place = 0; place < relay.ring_size; place++)
        g_string_free(relay.early[place].text, true);
    g_free(relay.early);
    g_mutex_clear(&relay.read_lock);
    g_mutex_clear(&relay.write_lock);
    g_cond_clear(&relay.written);
    return !relay.error || fail_with(error, relay.error);
}

typedef struct {
    RunSink sink;
    const Reading *reading;
    const Digestion *digestion;
} DigestingSink;

static bool digest_batch(RunSink *sink, whyseq_error **error)
{
    const DigestingSink *owner = (DigestingSink *)sink;
    const Digestion *digestion = owner->digestion;
    g_autoptr(GString) text = g_string_new(nullptr);
    bool digested = check_not_cancelled(owner->reading, error) &&
                    digestion->digest(digestion->context, sink->runs, owner->reading->job->threads,
                                      text, error);
    dataset_clear(sink->runs);
    return digested && write_text(text, digestion->output, error);
}

bool stream_runs(const Format *format, const Reading *reading, const Digestion *digestion,
                 whyseq_error **error)
{
    if (format->lines)
        return stream_lines(format->lines, reading, digestion, error);
    g_autoptr(Dataset) batch = dataset_new(digestion->alphabet);
    DigestingSink sink = {{batch, digest_batch}, reading, digestion};
    Reading own = *reading;
    own.sink = &sink.sink;
    bool read = format_read(format, &own, error);
    return digest_batch(&sink.sink, error) && read;
}
