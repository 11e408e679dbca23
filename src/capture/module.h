/* The symbols and source lines of one program or library. Addresses are as in its file. */
#pragma once

#include "base/error.h"

typedef struct Module Module;

/* A file that cannot be read gives a module in which nothing is found. Fails without libdw. */
Module *module_open(const char *path, whyseq_error **error);
void module_free(Module *module);

/* What lies at an address. The text lives as long as the module. */
typedef struct {
    const char *function; /* As the linker knows it, or null. */
    uint64_t offset;      /* From the start of the function. */
    int line;             /* 0 if unknown. */
} CodePlace;

CodePlace module_find_function(Module *module, uint64_t address);
/* Adds the line. For inlined code the function is the one that has that line. */
CodePlace module_find_line(Module *module, uint64_t address);
