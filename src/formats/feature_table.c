#include "formats/feature_table.h"

#include "formats/format.h"
#include "runs/spelling.h"

enum {
    BYTES_IN_WRITE = 1 << 16
};

typedef struct {
    const FullMap *map;
    size_t column_count;
    bool name_files;
    GString *text, *cell;
    FILE *stream;
} Sheet;

static bool write_if_full(const Sheet *sheet, whyseq_error **error)
{
    return sheet->text->len < BYTES_IN_WRITE || write_text(sheet->text, sheet->stream, error);
}

/* Many times as fast as printf, and a table is little else. */
static void append_integer(GString *text, char before, int64_t number)
{
    char digits[24], *end = digits + sizeof digits, *start = end;
    for (int64_t rest = ABS(number); rest > 0 || start == end; rest /= 10)
        *--start = (char)('0' + rest % 10);
    if (number < 0)
        *--start = '-';
    *--start = before;
    while (start < end)
        g_string_append_c(text, *start++);
}

static bool write_header(const Sheet *sheet, whyseq_error **error)
{
    g_string_append(sheet->text, "id,verdict");
    for (size_t column = 0; column < sheet->column_count; column++) {
        full_map_append_name(sheet->map, column, g_string_truncate(sheet->cell, 0));
        append_csv_cell(g_string_append_c(sheet->text, ','), sheet->cell->str);
        if (!write_if_full(sheet, error))
            return false;
    }
    g_string_append_c(sheet->text, '\n');
    return true;
}

static void append_csv_row(const Sheet *sheet, const Run *run, const GArray *entries)
{
    if (run->id)
        g_string_assign(sheet->cell, run->id);
    else if (sheet->name_files)
        run_append_place(g_string_truncate(sheet->cell, 0), run);
    else
        g_string_printf(sheet->cell, "%" G_GUINT64_FORMAT, run->line);
    append_csv_text(sheet->text, sheet->cell->str);
    g_string_append(g_string_append_c(sheet->text, ','), whyseq_verdict_name(run->verdict));
    const FeatureEntry *next = (FeatureEntry *)entries->data;
    for (size_t column = 0, used = 0; column < sheet->column_count; column++) {
        bool listed = used < entries->len && next[used].column == column;
        append_integer(sheet->text, ',', listed ? next[used++].value : 0);
    }
}

static void append_libsvm_row(const Sheet *sheet, const Run *run, const GArray *entries)
{
    g_string_append(sheet->text, run->verdict == WHYSEQ_PASS    ? "+1"
                                 : verdict_is_bad(run->verdict) ? "-1"
                                                                : "0");
    for (size_t index = 0; index < entries->len; index++) {
        FeatureEntry entry = g_array_index(entries, FeatureEntry, index);
        append_integer(sheet->text, ' ', (int64_t)entry.column + 1);
        append_integer(sheet->text, ':', entry.value);
    }
}

static bool has_several_files(const Dataset *runs)
{
    for (size_t index = 1; index < runs->count; index++)
        if (g_strcmp0(runs->runs[index].file, runs->runs[0].file) != 0)
            return true;
    return false;
}

bool feature_table_write(const FullMap *map, const Dataset *runs, const char *format, FILE *stream,
                         whyseq_error **error)
{
    bool as_csv = !format || g_ascii_strcasecmp(format, "csv") == 0;
    if (!as_csv && g_ascii_strcasecmp(format, "libsvm") != 0)
        return fail(error, WHYSEQ_ERROR_USAGE, "features are written as csv or libsvm, not '%s'",
                    format);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GString) cell = g_string_new(nullptr);
    Sheet sheet = {.map = map,
                   .column_count = full_map_count(map),
                   .name_files = has_several_files(runs),
                   .text = text,
                   .cell = cell,
                   .stream = stream};
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(FeatureEntry));
    if (as_csv && !write_header(&sheet, error))
        return false;
    for (size_t index = 0; index < runs->count; index++) {
        const Run *run = &runs->runs[index];
        if (!full_map_list(map, run, runs->alphabet, entries, error))
            return false;
        (as_csv ? append_csv_row : append_libsvm_row)(&sheet, run, entries);
        g_string_append_c(text, '\n');
        if (!write_if_full(&sheet, error))
            return false;
    }
    return write_text(text, stream, error);
}
