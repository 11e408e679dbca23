/* Aligned text tables, and numbers as text whatever the locale. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Both give "-" for NaN, and are released with g_free. */
char *format_decimal(double value, int decimals);
/* 0.125 gives "12.5%". Only a share of 1 gives "100.0%". */
char *format_percent(double share);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

typedef struct Table Table;

/* `headings` are separated by tabs. The first `left_columns` align left, the rest right. */
Table *table_new(const char *headings, size_t left_columns);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Cells fill each row from left to right. */
void table_add(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_take(Table *table, char *cell);
void table_append(const Table *table, GString *text);
