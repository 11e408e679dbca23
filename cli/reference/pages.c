/* One reference, in the markup of man pages or of Markdown. */
#include "reference.h"

/* Each piece of markup stands before and after its text. */
typedef const char *const Wrapper[2];

typedef struct {
    Wrapper section, subsection, paragraph, example, term, definition;
    const char *list_start;
    const char *const (*escapes)[2]; /* Ended by NULLs. */
} Markup;

static const Markup man = {
    .section = {".SH ", "\n"},
    .subsection = {".SS ", "\n"},
    .paragraph = {".PP\n\\&", "\n"},
    .example = {".PP\n.RS\n.nf\n\\&", "\n.fi\n.RE\n"},
    .term = {".TP\n\\fB", "\\fR\n"},
    .definition = {"\\&", "\n"},
    .list_start = "",
    .escapes = (const char *const[][2]){{"\\", "\\e"}, {"-", "\\-"}, {nullptr, nullptr}},
};

static const Markup markdown = {
    .section = {"\n## ", "\n"},
    .subsection = {"\n### ", "\n"},
    .paragraph = {"\n", "\n"},
    .example = {"\n```sh\n", "\n```\n"},
    .term = {"- `", "`: "},
    .definition = {"", "\n"},
    .list_start = "\n",
    .escapes = (const char *const[][2]){{nullptr, nullptr}},
};

static void put(GString *page, const Markup *markup, Wrapper wrapper, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    for (size_t index = 0; markup->escapes[index][0]; index++)
        g_string_replace(escaped, markup->escapes[index][0], markup->escapes[index][1], 0);
    g_string_append_printf(page, "%s%s%s", wrapper[0], escaped->str, wrapper[1]);
}

static void put_options(GString *page, const Markup *markup, const Command *command, Group first,
                        Group last)
{
    g_autoptr(GArray) offers = command_offers(command);
    const char *start = markup->list_start;
    for (size_t index = 0; index < offers->len; index++) {
        const Offer *offer = &g_array_index(offers, Offer, index);
        if (offer->group < first || offer->group > last)
            continue;
        g_autofree char *synopsis = offer_synopsis(offer);
        g_autofree char *description = option_description(offer->option);
        put(g_string_append(page, start), markup, markup->term, synopsis);
        put(page, markup, markup->definition, description);
        start = "";
    }
}

static const struct {
    unsigned flag;
    Group group;
    const char *name;
} shared_groups[] = {
    {TAKES_LEARNING, GROUP_LEARNING, "Learning"},
    {TAKES_CONTROL, GROUP_CONTROL, "Control"},
    {TAKES_READING, GROUP_READING, "Reading"},
};

static void put_command(GString *page, const Markup *markup, const Command *command)
{
    g_autofree char *summary = g_strconcat(command->summary, ".", nullptr);
    g_autofree char *usage =
        g_strdup_printf("whyseq %s %s\n%s", command->name, command->usage, command->example);
    put(page, markup, markup->subsection, command->name);
    put(page, markup, markup->paragraph, summary);
    put(page, markup, markup->example, usage);
    put_options(page, markup, command, GROUP_OWN, GROUP_OUTPUT);
    g_autoptr(GString) shared = g_string_new(nullptr);
    for (size_t index = 0; index < G_N_ELEMENTS(shared_groups); index++)
        if (command->takes & shared_groups[index].flag)
            g_string_append_printf(
                shared, "%s%s", shared->len ? ", " : "Shared options: ", shared_groups[index].name);
    for (const char *const *name = command->ignores; name && *name; name++)
        g_string_append_printf(shared, "%s--%s",
                               name == command->ignores ? ". It ignores " : " and ", *name);
    if (shared->len)
        put(page, markup, markup->paragraph, g_string_append_c(shared, '.')->str);
}

static void put_learners(GString *page, const Markup *markup)
{
    put(page, markup, markup->section, "Learners and their settings");
    whyseq_learner_info learner;
    for (size_t index = 0; (learner = whyseq_learner_at(index)).name; index++) {
        g_autofree char *summary = g_strconcat(learner.summary, ".", nullptr);
        put(page, markup, markup->subsection, learner.name);
        put(page, markup, markup->paragraph, summary);
        for (const whyseq_option *option = learner.options; option && option->name; option++) {
            g_autofree char *setting = setting_synopsis(option);
            if (option == learner.options)
                g_string_append(page, markup->list_start);
            put(page, markup, markup->term, setting);
            put(page, markup, markup->definition, option->help);
        }
    }
}

static void put_reference(GString *page, const Markup *markup)
{
    put(page, markup, markup->paragraph,
        "A file named - or no file at all is standard input. Data goes to standard output, and "
        "messages and progress to standard error. Nothing is coloured. The exit status is 0 for "
        "success, 1 for a finding of check or diff, and 2 for an error. Ctrl-C stops learning and "
        "keeps the best model so far; a second Ctrl-C ends the command at once.");
    put(page, markup, markup->section, "Commands");
    for (const Command *const *command = commands; *command; command++)
        put_command(page, markup, *command);
    put(page, markup, markup->section, "Shared options");
    for (size_t index = 0; index < G_N_ELEMENTS(shared_groups); index++) {
        Group group = shared_groups[index].group;
        put(page, markup, markup->subsection, shared_groups[index].name);
        put_options(page, markup, &(Command){.takes = shared_groups[index].flag}, group, group);
    }
    put_learners(page, markup);
}

void append_man_page(GString *text)
{
    g_string_append_printf(
        text,
        ".TH WHYSEQ 1 \"\" \"whyseq %s\"\n.SH NAME\n"
        "whyseq \\- learn which event sequences get blocked or fail, and why\n"
        ".SH SYNOPSIS\n.B whyseq\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\n",
        whyseq_version());
    put_reference(text, &man);
}

void append_markdown(GString *text)
{
    g_string_append(text, "# Commands\n\n<!-- `make reference` writes this page from the option "
                          "tables. -->\n");
    put_reference(text, &markdown);
}
