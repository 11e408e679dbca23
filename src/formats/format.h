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
    /* NULL to keep every run. Otherwise it consumes `runs` whenever a batch is full. Events keep
     * their numbers. */
    bool (*flush)(RunSink *sink, whyseq_error **error);
    size_t pending_events;
};

/* One file being read. */
typedef struct {
    Input *input;
    const ReadOptions *options;
    const Job *job;
    RunSink *sink;
} Reading;

/* Copies `run` into the sink, giving it the input's name. An error gets the file and line. */
bool sink_add(const Reading *reading, const Run *run, whyseq_error **error);
/* alphabet_add on the sink's alphabet. An error gets the file and line. */
Event sink_event(const Reading *reading, const char *name, size_t length, uint64_t line,
                 whyseq_error **error);

typedef struct LineFormat LineFormat;

typedef struct {
    const char *name;
    const char *summary;
    const char *extensions; /* Separated by spaces: ".csv .tsv". May be NULL. */
    /* Whether the start of a file is in this format. It decides between formats that share an
     * extension, and is asked in the registry's order where no extension does. May be NULL. */
    bool (*recognise)(const char *start, size_t length);
    /* A format that can be read has one of these two; see formats/lines.h for the second. */
    bool (*read)(const Reading *reading, whyseq_error **error);
    const LineFormat *lines;
    /* Both NULL for a format that cannot be written; the header alone may be NULL too. */
    void (*write_header)(const Dataset *runs, GString *text);
    bool (*write_run)(const Run *run, const Alphabet *alphabet, GString *text,
                      whyseq_error **error);
} Format;
