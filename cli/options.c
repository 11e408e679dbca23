#include "options.h"

#include <getopt.h>

typedef struct {
    const char *learner, *features;
    const char *const *assignments;
    int64_t seed, threads;
    double time_limit;
} Shared;

static const whyseq_option output_options[] = {
    {"output", WHYSEQ_OPTION_TEXT, "FILE", nullptr, "Write to FILE, whole or not at all",
     .letter = 'o'},
    {},
};

static const whyseq_option learning_options[] = {
    {"learner", WHYSEQ_OPTION_TEXT, "NAME", nullptr, "The learner (default: auto)",
     offsetof(Shared, learner)},
    {"features", WHYSEQ_OPTION_TEXT, "LIST", nullptr,
     "Features for svm and net (default: basic,pairwise,repeats,x0,x1,x2,x3,x4)",
     offsetof(Shared, features)},
    {"set", WHYSEQ_OPTION_LIST, "KEY=VALUE", nullptr,
     "A setting of the learner, or as svm.c=4 of a teacher or member; may be repeated",
     offsetof(Shared, assignments)},
    {},
};

static const whyseq_option control_options[] = {
    {"seed", WHYSEQ_OPTION_INTEGER, "N", "0", "Seed of all random choices", offsetof(Shared, seed),
     0, 0x1p63},
    {"threads", WHYSEQ_OPTION_INTEGER, "N", "0", "Threads to use; 0 is one a core",
     offsetof(Shared, threads), 0, 1024},
    {"time-limit", WHYSEQ_OPTION_REAL, "SECONDS", "0",
     "Stop learning or searching then and keep the best so far; 0 is none",
     offsetof(Shared, time_limit), 0, 1e9},
    {},
};

static void clear_offer(void *offer)
{
    g_free(((Offer *)offer)->spelling);
}

static bool is_on_by_default(const whyseq_option *option)
{
    return option->type == WHYSEQ_OPTION_FLAG && g_strcmp0(option->fallback, "true") == 0;
}

/* Every option that the command accepts, but those in `left_out`, which may be null. */
static GArray *list_offers(const Command *command, const char *const *left_out)
{
    const whyseq_option *tables[GROUP_COUNT] = {
        [GROUP_OWN] = command->options,
        [GROUP_LIBRARY] = command->library_options ? command->library_options() : nullptr,
        [GROUP_OUTPUT] = command->takes & TAKES_OUTPUT ? output_options : nullptr,
        [GROUP_LEARNING] = command->takes & TAKES_LEARNING ? learning_options : nullptr,
        [GROUP_CONTROL] = command->takes & TAKES_CONTROL ? control_options : nullptr,
        [GROUP_READING] = command->takes & TAKES_READING ? whyseq_read_options() : nullptr,
    };
    GArray *offers = g_array_new(false, false, sizeof(Offer));
    g_array_set_clear_func(offers, clear_offer);
    for (Group group = 0; group < GROUP_COUNT; group++)
        for (const whyseq_option *option = tables[group]; option && option->name; option++) {
            if (left_out && g_strv_contains(left_out, option->name))
                continue;
            Offer offer = {
                option, group,
                g_strconcat(is_on_by_default(option) ? "no-" : "", option->name, nullptr)};
            g_array_append_val(offers, offer);
        }
    return offers;
}

GArray *command_offers(const Command *command)
{
    return list_offers(command, command->ignores);
}

/* What getopt returns for an offer: its letter, or a number above every letter. */
static int offer_code(const GArray *offers, size_t index)
{
    char letter = g_array_index(offers, Offer, index).option->letter;
    return letter ? letter : UCHAR_MAX + 1 + (int)index;
}

static struct option *describe_to_getopt(const GArray *offers, GString *letters)
{
    struct option *options = g_new0(struct option, offers->len + 2);
    for (size_t index = 0; index < offers->len; index++) {
        const Offer *offer = &g_array_index(offers, Offer, index);
        bool has_value = offer->option->type != WHYSEQ_OPTION_FLAG;
        options[index] =
            (struct option){offer->spelling, has_value, nullptr, offer_code(offers, index)};
        if (offer->option->letter)
            g_string_append_printf(letters, "%c%s", offer->option->letter, has_value ? ":" : "");
    }
    options[offers->len] = (struct option){"help", no_argument, nullptr, 'h'};
    return options;
}

static bool names_an_input(const whyseq_option *option)
{
    static const char *const names[] = {"extend", "graph", "like",     "model",
                                        "repair", "test",  "verdicts", nullptr};
    return g_strv_contains(names, option->name);
}

/* `code` is getopt's complaint. It has moved past the word, unless that goes on after a letter
 * which it does not know, as -seed does. */
static void refuse_option(const Command *command, int code, char **arguments)
{
    const char *word = arguments[optind - 1];
    bool is_long = optopt == 0 || optopt > UCHAR_MAX || (optopt == 'h' && code == '?');
    if (code == ':')
        refuse("%s needs a value; see `whyseq %s --help`", word, command->name);
    else if (is_long)
        refuse("%s is not an option here; see `whyseq %s --help`", word, command->name);
    else
        refuse("-%c is not an option here, and a long one needs two dashes; see `whyseq %s --help`",
               g_ascii_isprint(optopt) ? optopt : '?', command->name);
}

static bool sort_into_groups(CommandLine *line, const Command *command, int count, char **arguments)
{
    g_autoptr(GArray) offers = list_offers(command, nullptr);
    g_autoptr(GString) letters = g_string_new(":h");
    g_autofree struct option *options = describe_to_getopt(offers, letters);
    for (int code; (code = getopt_long(count, arguments, letters->str, options, nullptr)) != -1;) {
        if (code == ':' || code == '?') {
            refuse_option(command, code, arguments);
            return false;
        }
        line->wants_help |= code == 'h';
        for (size_t index = 0; index < offers->len; index++) {
            const Offer *offer = &g_array_index(offers, Offer, index);
            const char *flag = is_on_by_default(offer->option) ? "false" : "true";
            if (offer_code(offers, index) != code)
                continue;
            whyseq_settings_set(line->groups[offer->group], offer->option->name,
                                optarg ? optarg : flag);
            if (names_an_input(offer->option))
                g_ptr_array_add(line->option_files, optarg);
        }
    }
    return true;
}

static bool gather_learning(CommandLine *line, const Shared *shared)
{
    if (shared->features)
        whyseq_settings_set(line->learning, "features", shared->features);
    for (const char *const *assignment = shared->assignments; *assignment; assignment++) {
        g_auto(GStrv) parts = g_strsplit(*assignment, "=", 2);
        if (!parts[0] || !parts[1]) {
            refuse("--set takes KEY=VALUE, not '%s'", *assignment);
            return false;
        }
        whyseq_settings_set(line->learning, parts[0], parts[1]);
    }
    return true;
}

bool command_line_parse(CommandLine *line, const Command *command, int count, char **arguments,
                        whyseq_error **error)
{
    for (Group group = 0; group < GROUP_COUNT; group++)
        line->groups[group] = whyseq_settings_new();
    line->learning = whyseq_settings_new();
    line->option_files = g_ptr_array_new();
    Shared shared = {};
    if (!sort_into_groups(line, command, count, arguments) ||
        !whyseq_settings_read(line->groups[GROUP_LEARNING], learning_options, &shared, error) ||
        !whyseq_settings_read(line->groups[GROUP_CONTROL], control_options, &shared, error) ||
        !gather_learning(line, &shared))
        return false;
    line->control = (whyseq_control){.seed = (uint64_t)shared.seed,
                                     .threads = (int)shared.threads,
                                     .time_limit = shared.time_limit};
    line->invocation = (Invocation){
        .arguments = (const char *const *)arguments + optind,
        .argument_count = (size_t)(count - optind),
        .option_files = line->option_files,
        .own = line->groups[GROUP_OWN],
        .library = line->groups[GROUP_LIBRARY],
        .reading = line->groups[GROUP_READING],
        .learning = line->learning,
        .learner = shared.learner,
        .control = &line->control,
        .output_path = whyseq_settings_get(line->groups[GROUP_OUTPUT], "output"),
        .error = error,
    };
    return true;
}

void command_line_clear(CommandLine *line)
{
    for (Group group = 0; group < GROUP_COUNT; group++)
        whyseq_settings_free(line->groups[group]);
    whyseq_settings_free(line->learning);
    g_ptr_array_unref(line->option_files);
}
