/* The functions of libdw. Only recording needs it, and with the four libraries that it brings it
 * would be a tenth of every other command's memory, so it is loaded on first use. */
#pragma once

#include <elfutils/libdwfl.h>

#include "base/error.h"

// clang-format off
#define LIBDW_FUNCTIONS(each) \
    each(dwarf_attr_integrate) each(dwarf_diename) each(dwarf_formstring) each(dwarf_getscopes) \
    each(dwarf_getsrc_die) each(dwarf_lineno) each(dwarf_ranges) each(dwarf_tag) each(dwfl_begin) \
    each(dwfl_end) each(dwfl_module_getsym_info) each(dwfl_module_getsymtab) \
    each(dwfl_module_nextcu) each(dwfl_report_elf) each(dwfl_report_end) \
    each(dwfl_standard_find_debuginfo)
// clang-format on

typedef struct {
#define POINTER_TO(function) __typeof__(function) *(function);
    LIBDW_FUNCTIONS(POINTER_TO)
#undef POINTER_TO
} Libdw;

/* The library stays loaded. */
bool libdw_load(Libdw *libdw, whyseq_error **error);
