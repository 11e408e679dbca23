/* libdw's own look-ups by address take time linear in the symbols, and miss the lines of clang,
 * which writes no address index. So each module gets two sorted tables. */
#include "capture/module.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

#include "base/on_demand.h"

// clang-format off
#define LIBDW(each) \
    each(dwarf_attr_integrate) each(dwarf_diename) each(dwarf_formstring) each(dwarf_getscopes) \
    each(dwarf_getsrc_die) each(dwarf_lineno) each(dwarf_ranges) each(dwarf_tag) each(dwfl_begin) \
    each(dwfl_end) each(dwfl_module_getsym_info) each(dwfl_module_getsymtab) \
    each(dwfl_module_nextcu) each(dwfl_report_elf) each(dwfl_report_end) \
    each(dwfl_standard_find_debuginfo)
// clang-format on

typedef struct {
    LIBDW(POINTER_TO)
} Libdw;

/* The addresses of a function or of a compilation unit. */
typedef struct {
    uint64_t start, end;
    const char *name;
    Dwarf_Die *unit;
} Span;

struct Module {
    Libdw libdw;
    Dwfl_Callbacks callbacks;
    Dwfl *session;
    Dwfl_Module *file;
    GArray *functions;
    GArray *units; /* Null until a line is wanted. */
    Dwarf_Addr unit_bias;
};

/* Of a function's aliases, the first in the alphabet ends up last, where find_span looks. */
static int compare_spans(const void *left_span, const void *right_span)
{
    const Span *left = left_span, *right = right_span;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return g_strcmp0(right->name, left->name);
}

static const Span *find_span(const GArray *spans, uint64_t address)
{
    size_t low = 0, high = spans->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (g_array_index(spans, Span, middle).start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const Span *span = low ? &g_array_index(spans, Span, low - 1) : nullptr;
    return span && address < span->end ? span : nullptr;
}

static void list_functions(Module *module)
{
    int count = module->libdw.dwfl_module_getsymtab(module->file);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name = module->libdw.dwfl_module_getsym_info(module->file, i, &symbol, &start,
                                                                 nullptr, nullptr, nullptr);
        if (!name || !*name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !symbol.st_value)
            continue;
        Span span = {start, start + MAX(symbol.st_size, 1), name};
        g_array_append_val(module->functions, span);
    }
    g_array_sort(module->functions, compare_spans);
}

static void list_units(Module *module)
{
    module->units = g_array_new(false, false, sizeof(Span));
    for (Dwarf_Die *unit = nullptr;
         (unit = module->libdw.dwfl_module_nextcu(module->file, unit, &module->unit_bias));) {
        Dwarf_Addr base;
        Span span = {.unit = unit};
        for (ptrdiff_t at = 0;
             (at = module->libdw.dwarf_ranges(unit, at, &base, &span.start, &span.end)) > 0;)
            if (span.start && span.start < span.end)
                g_array_append_val(module->units, span);
    }
    g_array_sort(module->units, compare_spans);
}

Module *module_open(const char *path, whyseq_error **error)
{
    Libdw libdw;
    if (!load_library("libdw.so.1", LIBDW(NAME_OF), &libdw, error))
        return nullptr;
    Module *module = g_new(Module, 1);
    *module =
        (Module){.libdw = libdw, .callbacks.find_debuginfo = libdw.dwfl_standard_find_debuginfo};
    module->functions = g_array_new(false, false, sizeof(Span));
    module->session = module->libdw.dwfl_begin(&module->callbacks);
    module->file = module->libdw.dwfl_report_elf(module->session, path, path, -1, 0, true);
    module->libdw.dwfl_report_end(module->session, nullptr, nullptr);
    list_functions(module);
    return module;
}

void module_free(Module *module)
{
    g_array_unref(module->functions);
    g_clear_pointer(&module->units, g_array_unref);
    module->libdw.dwfl_end(module->session);
    g_free(module);
}

CodePlace module_find_function(Module *module, uint64_t address)
{
    const Span *span = find_span(module->functions, address);
    return span ? (CodePlace){span->name, address - span->start} : (CodePlace){};
}

/* clang gives line 0 to code that it made up, such as the hook at the head of a block. The line
 * of the block is then the next real one. Moves `address` there. */
static int line_from(const Libdw *libdw, Dwarf_Die *unit, Dwarf_Addr *address)
{
    enum {
        FARTHEST = 128
    };
    for (Dwarf_Addr at = *address; at < *address + FARTHEST; at++) {
        int line = 0;
        if (libdw->dwarf_lineno(libdw->dwarf_getsrc_die(unit, at), &line) == 0 && line) {
            *address = at;
            return line;
        }
    }
    return 0;
}

static const char *inlined_function(const Libdw *libdw, Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *scopes = nullptr;
    int count = libdw->dwarf_getscopes(unit, address, &scopes);
    const char *name = nullptr;
    for (int i = 0; i < count && !name; i++) {
        if (libdw->dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
            continue;
        Dwarf_Attribute attribute;
        name = libdw->dwarf_formstring(
            libdw->dwarf_attr_integrate(&scopes[i], DW_AT_linkage_name, &attribute));
        name = name ? name : libdw->dwarf_diename(&scopes[i]);
    }
    free(scopes);
    return name;
}

CodePlace module_find_line(Module *module, uint64_t address)
{
    CodePlace place = module_find_function(module, address);
    if (!module->units)
        list_units(module);
    Dwarf_Addr in_unit = address - module->unit_bias;
    const Span *span = find_span(module->units, in_unit);
    if (!span || !(place.line = line_from(&module->libdw, span->unit, &in_unit)))
        return place;
    const char *inlined = inlined_function(&module->libdw, span->unit, in_unit);
    place.function = inlined ? inlined : place.function;
    return place;
}
