#include "formats/stream.h"

#include <stdatomic.h>

#include "formats/lines.h"

/* Threads take turns to read a block, work on their blocks at once, and write in turn. */
typedef struct {
    const Reading *reading;
    const Digestion *digestion;
    LineSource *source;
    GMutex read_lock;
    uint64_t blocks_read;
    GMutex write_lock;
    GCond written;
    uint64_t blocks_written;
    whyseq_error *error; /* That of the first block with one. */
    atomic_bool finished;
} Relay;

typedef struct {
    RunSink sink;
    LineBlock *block;
    GString *text;
    whyseq_error *error;
} Leg;

/* Returns the block's turn to write. */
static uint64_t read_block(Relay *relay, Leg *leg)
{
    Reading reading = *relay->reading;
    reading.sink = &leg->sink;
    g_mutex_lock(&relay->read_lock);
    uint64_t turn = relay->blocks_read++;
    bool filled = !relay->finished && check_not_cancelled(&reading, &leg->error) &&
                  line_block_fill(leg->block, &leg->error) && !line_block_is_empty(leg->block);
    bool needs_source = filled && line_block_needs_source(leg->block);
    if (!filled || (needs_source && !line_block_parse(leg->block, &reading, &leg->error)))
        relay->finished = true;
    g_mutex_unlock(&relay->read_lock);
    if (filled && !needs_source)
        line_block_parse(leg->block, &reading, &leg->error);
    return turn;
}

static void write_block(Relay *relay, Leg *leg, uint64_t turn)
{
    g_mutex_lock(&relay->write_lock);
    while (relay->blocks_written != turn)
        g_cond_wait(&relay->written, &relay->write_lock);
    if (!relay->error)
        write_text(leg->text, relay->digestion->output, &relay->error);
    if (leg->error)
        fail_with(&relay->error, g_steal_pointer(&leg->error));
    if (relay->error)
        relay->finished = true;
    relay->blocks_written++;
    g_cond_broadcast(&relay->written);
    g_mutex_unlock(&relay->write_lock);
}

static void run_leg(void *context, G_GNUC_UNUSED size_t index, G_GNUC_UNUSED int worker)
{
    Relay *relay = context;
    const Digestion *digestion = relay->digestion;
    g_autoptr(LineBlock) block = line_block_new(relay->source);
    g_autoptr(GString) text = g_string_new(NULL);
    Leg leg = {{dataset_new(digestion->alphabet)}, block, text};
    while (!relay->finished) {
        uint64_t turn = read_block(relay, &leg);
        digestion->digest(digestion->context, leg.sink.runs, 1, text, &leg.error);
        write_block(relay, &leg, turn);
        dataset_clear(leg.sink.runs);
        /* Forget new names, which would otherwise pile up. */
        if (alphabet_size(leg.sink.runs->alphabet) > alphabet_size(digestion->alphabet)) {
            whyseq_runs_free(leg.sink.runs);
            leg.sink.runs = dataset_new(digestion->alphabet);
        }
    }
    whyseq_runs_free(leg.sink.runs);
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
    parallel_for(threads, (size_t)threads, run_leg, &relay);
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
    g_autoptr(GString) text = g_string_new(NULL);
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
