/* Predictions as tab-separated lines or JSON Lines. */
#pragma once

#include "model/reason.h"

typedef struct PredictionWriter PredictionWriter;

/* A run with no id is named by its line, after its file if `name_files`. */
PredictionWriter *prediction_writer_new(const whyseq_model *trained, bool as_json, bool name_files);
void prediction_writer_free(PredictionWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PredictionWriter, prediction_writer_free)

/* Appends a line for each run. Thread-safe. */
void prediction_writer_append(const PredictionWriter *writer, const Dataset *runs,
                              const Findings *findings, GString *text);
