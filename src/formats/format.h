/* The interface of every reader and writer of runs. */
#pragma once

#include "base/job.h"
#include "formats/input.h"
#include "formats/read_options.h"
#include "runs/dataset.h"

/* Where a reader puts runs. It numbers names by `runs->alphabet`, and adds through sink_add. */
typedef struct RunSink RunSink;
struct RunSink {
    Dataset *runs;
    /* Null to keep every run. Otherwise it consumes `runs` whenever a batch is full. Events keep
     * their numbers. */
    bool (*flush)(RunSink *sink, whyseq_error **error);
    size_t pending_events;
};

typedef struct VerdictTable VerdictTable;

/* One file being read. */
typedef struct {
    Input *input;
    const ReadOptions *options;
    const Job *job;
    RunSink *sink;
    whyseq_verdict verdict; /* From --verdict, or WHYSEQ_UNKNOWN. */
    VerdictTable *verdicts; /* From --verdicts, or null. */
} Reading;

/* Copies `run` into the sink, giving it the input's name and any verdict from the options. An error
 * gets the file and line. */
bool sink_add(const Reading *reading, const Run *run, whyseq_error **error);

typedef struct LineFormat LineFormat;

typedef struct {
    const char *name;
    const char *extensions; /* Separated by spaces: ".csv .tsv". May be null. */
    /* Whether the start of a file is in this format. It decides between formats that share an
     * extension, and is asked in the registry's order where no extension does. May be null. */
    bool (*recognise)(const char *start, size_t length);
    /* A format that can be read has one of these two; see formats/lines.h for the second. */
    bool (*read)(const Reading *reading, whyseq_error **error);
    const LineFormat *lines;
    /* Both null for a format that cannot be written; the header alone may be null too. */
    void (*write_header)(const Dataset *runs, GString *text);
    bool (*write_run)(const Run *run, const Alphabet *alphabet, GString *text,
                      whyseq_error **error);
} Format;

/* All formats, ended by null. The first is the run file, which is also the last resort. */
typedef const Format *const *Formats;

/* The named format; null names the first. Fails unless it can be written, or read, as asked. */
const Format *format_named(Formats formats, const char *name, bool to_write, whyseq_error **error);
/* The format of the input: by the option `from`, else by extension, else by content. */
const Format *format_of(Formats formats, const Reading *reading, whyseq_error **error);
bool format_read(const Format *format, const Reading *reading, whyseq_error **error);
/* Appends one run. An error gets the run's place. */
bool format_append_run(const Format *format, const Run *run, const Alphabet *alphabet,
                       GString *text, whyseq_error **error);
bool format_write(const Format *format, const Dataset *runs, FILE *stream, whyseq_error **error);
/* Writes `text` and empties it. */
bool write_text(GString *text, FILE *stream, whyseq_error **error);
/* Fails if the job was cancelled: half an input is no input. The time limit does not count. */
bool check_not_cancelled(const Reading *reading, whyseq_error **error);
