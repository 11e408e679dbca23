#include "capture/symbols.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/process.h"
#include "capture/module.h"

enum {
    MOST_OPEN_FILES = 128,
    DEMANGLE_SECONDS = 30,
};

typedef struct {
    Module *module;
    struct stat status;
    GHashTable *names; /* From twice the address, plus one for a branch, to a CodeName. */
    bool has_warned;
} CodeFile;

struct Symbols {
    const Job *job;
    GHashTable *files; /* From a path to its CodeFile. */
    Process *demangler;
};

static void code_name_free(void *pointer)
{
    CodeName *name = pointer;
    g_free(name->name);
    g_free(name->stem);
    g_free(name);
}

static void code_file_free(void *pointer)
{
    CodeFile *file = pointer;
    module_free(file->module);
    g_hash_table_unref(file->names);
    g_free(file);
}

Symbols *symbols_new(const Job *job)
{
    Symbols *symbols = g_new(Symbols, 1);
    *symbols =
        (Symbols){job, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, code_file_free)};
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    g_hash_table_unref(symbols->files);
    process_free(symbols->demangler);
    g_free(symbols);
}

static gboolean has_changed(void *path, void *code_file, [[maybe_unused]] void *unused)
{
    const struct stat *before = &((CodeFile *)code_file)->status;
    struct stat now = {};
    stat(path, &now);
    return now.st_ino != before->st_ino || now.st_ctim.tv_sec != before->st_ctim.tv_sec ||
           now.st_ctim.tv_nsec != before->st_ctim.tv_nsec;
}

void symbols_refresh(Symbols *symbols)
{
    if (g_hash_table_size(symbols->files) > MOST_OPEN_FILES)
        g_hash_table_remove_all(symbols->files);
    g_hash_table_foreach_remove(symbols->files, has_changed, nullptr);
}

static CodeFile *open_file(Symbols *symbols, const char *path, whyseq_error **error)
{
    CodeFile *file = g_hash_table_lookup(symbols->files, path);
    if (file)
        return file;
    Module *module = module_open(path, error);
    if (!module)
        return nullptr;
    file = g_new0(CodeFile, 1);
    stat(path, &file->status);
    file->module = module;
    file->names = g_hash_table_new_full(nullptr, nullptr, nullptr, code_name_free);
    g_hash_table_insert(symbols->files, g_strdup(path), file);
    return file;
}

/* c++filt comes with the linker, and unlike the C++ library it can leave the parameters out. */
static char *demangle(Symbols *symbols, const char *symbol, whyseq_error **error)
{
    ProcessSetup setup = {(const char *const[]){"c++filt", "-p", nullptr}, .input = STREAM_PIPE,
                          .output = STREAM_PIPE};
    if (!symbols->demangler && !(symbols->demangler = process_start(&setup, error))) {
        fail_within(error, "C++ names need c++filt, from binutils: ");
        return nullptr;
    }
    g_autoptr(GString) line = g_string_append_c(g_string_new(symbol), '\n');
    int64_t deadline = deadline_after(DEMANGLE_SECONDS);
    if (process_write(symbols->demangler, line->str, line->len, deadline) == PROCESS_DONE &&
        process_read_line(symbols->demangler, line, deadline) == PROCESS_DONE)
        return g_strdup(line->str);
    fail(error, WHYSEQ_ERROR_SYSTEM, "c++filt gave no answer for %s", symbol);
    return nullptr;
}

/* Drops what tools add to a name, as in "parse.part.0" or "parse@VERSION". */
static char *source_name(Symbols *symbols, const char *symbol, whyseq_error **error)
{
    g_autofree char *bare = g_strndup(symbol, 1 + strcspn(symbol + 1, ".@\n"));
    return g_str_has_prefix(bare, "_Z") ? demangle(symbols, bare, error) : g_steal_pointer(&bare);
}

static CodeName *name_place(Symbols *symbols, const char *path, CodePlace place, bool is_branch,
                            whyseq_error **error)
{
    char *stem = place.function ? source_name(symbols, place.function, error)
                                : g_filename_display_basename(path);
    if (!stem)
        return nullptr;
    CodeName *name = g_new(CodeName, 1);
    name->stem = stem;
    if (place.line)
        name->name = g_strdup_printf("%s:%d", stem, place.line);
    else if (is_branch || !place.function)
        name->name = g_strdup_printf("%s+0x%" PRIx64, stem, place.offset);
    else
        name->name = g_strdup(stem);
    return name;
}

const CodeName *symbols_name(Symbols *symbols, const char *path, uint64_t address, bool is_branch,
                             whyseq_error **error)
{
    CodeFile *file = open_file(symbols, path, error);
    if (!file)
        return nullptr;
    void *key = GSIZE_TO_POINTER(2 * address + is_branch);
    CodeName *name = g_hash_table_lookup(file->names, key);
    if (name)
        return name;
    /* A branch reports where its hook returns to, which is one past the call. */
    CodePlace place = is_branch ? module_find_line(file->module, address - 1)
                                : module_find_function(file->module, address);
    if (!place.function)
        place = (CodePlace){.offset = address};
    if (!file->has_warned && (!place.function || (is_branch && !place.line))) {
        job_note(symbols->job,
                 "%s lacks %s, so events are named by offsets, which change with every build; "
                 "compile it with -g and do not strip or remove it",
                 path, place.function ? "source lines" : "symbols");
        file->has_warned = true;
    }
    name = name_place(symbols, path, place, is_branch, error);
    if (name)
        g_hash_table_insert(file->names, key, name);
    return name;
}
