#include "model/evaluation.h"

Evaluation *evaluation_new(EvaluationKind kind)
{
    Evaluation *evaluation = g_new(Evaluation, 1);
    *evaluation = (Evaluation){.kind = kind,
                               .measurements = g_array_new(false, false, sizeof(Measurement)),
                               .suspects = g_array_new(false, false, sizeof(SuspectLabel)),
                               .notes = g_ptr_array_new(),
                               .text = g_string_chunk_new(1024)};
    return evaluation;
}

void evaluation_free(Evaluation *evaluation)
{
    if (!evaluation)
        return;
    g_array_unref(evaluation->measurements);
    g_array_unref(evaluation->suspects);
    g_ptr_array_unref(evaluation->notes);
    g_string_chunk_free(evaluation->text);
    g_free(evaluation);
}

void evaluation_add_note(Evaluation *evaluation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(evaluation->notes, g_string_chunk_insert(evaluation->text, note));
}
