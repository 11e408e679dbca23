#include "base/table.h"

#include <math.h>

struct Table {
    GPtrArray *cells;
    size_t columns, left_columns;
};

char *format_decimal(double value, int decimals)
{
    char format[16], digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%df", decimals);
    return g_strdup(isnan(value) ? "-" : g_ascii_formatd(digits, sizeof digits, format, value));
}

char *format_percent(double share)
{
    g_autofree char *digits = format_decimal(100 * (share < 1 ? MIN(share, 0.999) : share), 1);
    return g_strconcat(digits, isnan(share) ? "" : "%", nullptr);
}

Table *table_new(const char *headings, size_t left_columns)
{
    g_autofree char **names = g_strsplit(headings, "\t", -1);
    Table *table = g_new(Table, 1);
    *table = (Table){g_ptr_array_new_with_free_func(g_free), g_strv_length(names), left_columns};
    for (char **name = names; *name; name++)
        table_take(table, *name);
    return table;
}

void table_free(Table *table)
{
    if (table)
        g_ptr_array_unref(table->cells);
    g_free(table);
}

void table_take(Table *table, char *cell)
{
    g_ptr_array_add(table->cells, cell);
}

void table_add(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    table_take(table, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void table_append(const Table *table, GString *text)
{
    g_autofree int *widths = g_new0(int, table->columns);
    for (size_t index = 0; index < table->cells->len; index++) {
        int *width = &widths[index % table->columns];
        *width = MAX(*width, (int)g_utf8_strlen(table->cells->pdata[index], -1));
    }
    for (size_t index = 0; index < table->cells->len; index++) {
        const char *cell = table->cells->pdata[index];
        size_t column = index % table->columns;
        bool left = column < table->left_columns, last = column + 1 == table->columns;
        int padding = widths[column] - (int)g_utf8_strlen(cell, -1);
        g_string_append_printf(text, "%*s%s%*s%s", left ? 0 : padding, "", cell,
                               left && !last ? padding : 0, "", last ? "\n" : "  ");
    }
}
