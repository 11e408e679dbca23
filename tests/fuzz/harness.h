/* What the fuzz targets share. */
#pragma once

#include "formats/input.h"
#include "support/fixtures.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* From words of the form key=value; any other word is passed over. */
whyseq_settings *settings_from_words(const char *words);

/* A file to read. If its first line starts with @, that line holds settings instead. */
typedef struct {
    whyseq_settings *settings;
    Input *input;
} FuzzedFile;

FuzzedFile fuzzed_file_new(const uint8_t *data, size_t size);
void fuzzed_file_clear(FuzzedFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FuzzedFile, fuzzed_file_clear)

/* Aborts unless there is an error just when the call failed. Frees the error. */
bool check_outcome(bool succeeded, whyseq_error **error);
