#include "help.h"

enum {
    SYNOPSIS_WIDTH = 26
};

char *offer_synopsis(const Offer *offer)
{
    const whyseq_option *option = offer->option;
    GString *text = g_string_new(nullptr);
    if (option->letter)
        g_string_append_printf(text, "-%c, ", option->letter);
    g_string_append_printf(text, "--%s", offer->spelling);
    if (option->type != WHYSEQ_OPTION_FLAG)
        g_string_append_printf(text, " %s", option->values ? option->values : "VALUE");
    return g_string_free(text, false);
}

char *option_description(const whyseq_option *option)
{
    if (!option->fallback || !*option->fallback || option->type == WHYSEQ_OPTION_FLAG)
        return g_strdup(option->help);
    return g_strdup_printf("%s (default: %s)", option->help, option->fallback);
}

char *setting_synopsis(const whyseq_option *option)
{
    const char *placeholder = option->values ? option->values : "VALUE";
    return g_strconcat(option->name, "=", option->fallback ? option->fallback : placeholder,
                       nullptr);
}

static void print_row(const char *synopsis, const char *description)
{
    if (strlen(synopsis) > SYNOPSIS_WIDTH)
        printf("  %s\n  %*s %s\n", synopsis, SYNOPSIS_WIDTH, "", description);
    else
        printf("  %-*s %s\n", SYNOPSIS_WIDTH, synopsis, description);
}

static void print_learners(void)
{
    puts("\nLearners, and their settings for --set with the defaults:");
    whyseq_learner_info learner;
    for (size_t index = 0; (learner = whyseq_learner_at(index)).name; index++) {
        print_row(learner.name, learner.summary);
        for (const whyseq_option *option = learner.options; option && option->name; option++) {
            g_autofree char *setting = setting_synopsis(option);
            g_autofree char *indented = g_strconcat("  ", setting, nullptr);
            print_row(indented, option->help);
        }
    }
}

void print_command_help(const Command *command)
{
    printf("Usage: whyseq %s %s\n\n%s\n\nExample:\n  %s\n\nOptions:\n", command->name,
           command->usage, command->summary, command->example);
    g_autoptr(GArray) offers = command_offers(command);
    for (size_t index = 0; index < offers->len; index++) {
        const Offer *offer = &g_array_index(offers, Offer, index);
        if (offer->group == GROUP_READING && (index == 0 || offer[-1].group != GROUP_READING))
            puts("\nReading runs (- or no file is standard input):");
        g_autofree char *synopsis = offer_synopsis(offer);
        g_autofree char *description = option_description(offer->option);
        print_row(synopsis, description);
    }
    if (command->takes & TAKES_LEARNING)
        print_learners();
}

void print_overview(FILE *stream)
{
    fputs("Usage: whyseq COMMAND [OPTIONS]\n\n"
          "Learns from test runs which event sequences get blocked or fail, and why.\n\n"
          "Commands:\n",
          stream);
    for (const Command *const *command = commands; *command; command++)
        fprintf(stream, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\nExample:\n"
          "  whyseq learn runs.txt -o model.json\n"
          "  echo open paste save | whyseq predict model.json\n\n"
          "`whyseq COMMAND --help` shows a command's options; `whyseq --version` the version.\n",
          stream);
}
