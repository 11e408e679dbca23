#include "formats/given_verdicts.h"

#include <stdatomic.h>
#include <sys/stat.h>

#include "formats/csv_rows.h"
#include "formats/growth.h"
#include "formats/labels.h"

struct VerdictTable {
    const ReadOptions *options;
    GHashTable *by_id;
    GString *id;
    atomic_size_t found, unlabelled; /* Runs. */
};

static RowOutcome take_row(void *context, const TableRow *row, whyseq_error **error)
{
    VerdictTable *table = context;
    whyseq_verdict verdict;
    const char *id = id_from_cell(row->cells[ROLE_ID], table->id, error);
    if (!id || !label_parse(row->cells[ROLE_VERDICT], table->options, &verdict, error) ||
        !check_room_for_id(table->by_id, error))
        return ROW_REFUSED;
    whyseq_verdict earlier = GPOINTER_TO_UINT(g_hash_table_lookup(table->by_id, id));
    if (earlier == WHYSEQ_UNKNOWN)
        g_hash_table_insert(table->by_id, g_strdup(id), GUINT_TO_POINTER(verdict));
    if (earlier == WHYSEQ_UNKNOWN || verdict == WHYSEQ_UNKNOWN || earlier == verdict)
        return ROW_TAKEN;
    fail(error, WHYSEQ_ERROR_INPUT, "'%s' has two verdicts, %s and %s; keep one", id,
         whyseq_verdict_name(earlier), whyseq_verdict_name(verdict));
    return ROW_REFUSED;
}

VerdictTable *verdict_table_read(const ReadOptions *options, const Job *job, whyseq_error **error)
{
    g_autoptr(VerdictTable) table = g_new0(VerdictTable, 1);
    table->options = options;
    table->by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    table->id = g_string_new(nullptr);
    g_autoptr(Input) input = input_open(options->verdicts_path, options->encoding, error);
    ReadOptions own = {.columns = {[ROLE_ID] = options->columns[ROLE_ID],
                                   [ROLE_VERDICT] = options->columns[ROLE_VERDICT]}};
    bool read = input && csv_visit_rows(&(Reading){input, &own, job}, NEEDS_ID_AND_VERDICT,
                                        take_row, table, error);
    return read ? g_steal_pointer(&table) : nullptr;
}

void verdict_table_free(VerdictTable *table)
{
    g_hash_table_unref(table->by_id);
    g_string_free(table->id, true);
    g_free(table);
}

bool verdict_table_check_use(const VerdictTable *table, const Job *job, whyseq_error **error)
{
    const char *path = table->options->verdicts_path;
    size_t found = table->found, unlabelled = table->unlabelled;
    if (found == 0 && unlabelled > 0)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "%s: none of its %u ids is the id of a run; compare them with those that "
                    "`whyseq convert` shows (a run with no id goes by its line number), or name "
                    "their column with --id-column",
                    path, g_hash_table_size(table->by_id));
    if (found == 0)
        job_note(job, "%s: none of its ids is the id of a run, so it was not used", path);
    else if (unlabelled > 0)
        job_note(job, "%s: %zu runs are not in it, and have no verdict", path, unlabelled);
    return true;
}

/* One --verdict. */
typedef struct {
    char *path; /* Null for every file. */
    const char *word;
} FileVerdict;

static FileVerdict split_file_verdict(const char *given)
{
    const char *equals = strrchr(given, '=');
    if (!equals)
        return (FileVerdict){nullptr, given};
    return (FileVerdict){g_strndup(given, (size_t)(equals - given)), equals + 1};
}

static void file_verdict_clear(FileVerdict *given)
{
    g_free(given->path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileVerdict, file_verdict_clear)

static bool same_file(const char *path, const char *other_path)
{
    struct stat file, other;
    if (!path || !other_path || g_str_equal(path, other_path))
        return g_strcmp0(path, other_path) == 0;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && file.st_dev == other.st_dev &&
           file.st_ino == other.st_ino;
}

/* The first verdict given for just this path, which is null for every file. */
static bool find_file_verdict(const ReadOptions *options, const char *path, whyseq_verdict *verdict)
{
    for (const char *const *text = options->file_verdicts; *text; text++) {
        g_auto(FileVerdict) given = split_file_verdict(*text);
        if (same_file(given.path, path))
            return verdict_parse(given.word, strlen(given.word), verdict);
    }
    return false;
}

whyseq_verdict verdict_of_file(const ReadOptions *options, const char *path)
{
    whyseq_verdict verdict = WHYSEQ_UNKNOWN;
    if (!find_file_verdict(options, path, &verdict))
        find_file_verdict(options, nullptr, &verdict);
    return verdict;
}

bool check_file_verdicts(const ReadOptions *options, const char *const *paths, size_t path_count,
                         const Job *job, whyseq_error **error)
{
    for (const char *const *text = options->file_verdicts; *text; text++) {
        g_auto(FileVerdict) given = split_file_verdict(*text);
        whyseq_verdict stated, first;
        if (!verdict_parse(given.word, strlen(given.word), &stated))
            return fail(error, WHYSEQ_ERROR_USAGE,
                        "--verdict must be pass, fail or blocked, not '%s'", given.word);
        if (find_file_verdict(options, given.path, &first) && first != stated)
            return fail(error, WHYSEQ_ERROR_USAGE,
                        "--verdict %s contradicts an earlier one; name each file once, as in "
                        "--verdict bad.txt=fail",
                        *text);
        bool is_read = !given.path;
        for (size_t index = 0; index < path_count && !is_read; index++)
            is_read = same_file(given.path, paths[index]);
        if (!is_read && !g_file_test(given.path, G_FILE_TEST_EXISTS))
            return fail(error, WHYSEQ_ERROR_USAGE,
                        "--verdict %s names no input file; spell the path as the file's argument "
                        "does",
                        *text);
        if (!is_read)
            job_note(job, "--verdict %s does not apply to %s%s", *text, paths[0],
                     path_count > 1 ? " or the files read with it" : "");
    }
    return true;
}

static whyseq_verdict look_up(const Reading *reading, const Run *run)
{
    VerdictTable *table = reading->verdicts;
    char line[24];
    if (!run->id)
        g_snprintf(line, sizeof line, "%" G_GUINT64_FORMAT, run->line);
    void *verdict = nullptr;
    if (g_hash_table_lookup_extended(table->by_id, run->id ? run->id : line, nullptr, &verdict))
        table->found++;
    else if (run->verdict == WHYSEQ_UNKNOWN && reading->verdict == WHYSEQ_UNKNOWN)
        table->unlabelled++;
    return GPOINTER_TO_UINT(verdict);
}

bool give_verdict(const Reading *reading, Run *run, whyseq_error **error)
{
    whyseq_verdict given = reading->verdicts ? look_up(reading, run) : WHYSEQ_UNKNOWN;
    if (given == WHYSEQ_UNKNOWN)
        given = reading->verdict;
    if (given != WHYSEQ_UNKNOWN && run->verdict != WHYSEQ_UNKNOWN && given != run->verdict)
        return fail(error, WHYSEQ_ERROR_INPUT,
                    "the run's own verdict is %s, but --verdict or --verdicts says %s; keep one",
                    whyseq_verdict_name(run->verdict), whyseq_verdict_name(given));
    if (given != WHYSEQ_UNKNOWN)
        run->verdict = given;
    return true;
}
