#include "reference.h"

/* The words that an option's value can be, separated by spaces; null for files or free text. */
static char *value_words(const whyseq_option *option)
{
    if (option->type == WHYSEQ_OPTION_CHOICE)
        return g_strdelimit(g_strdup(option->values), "|", ' ');
    if (!g_str_equal(option->name, "learner"))
        return nullptr;
    GString *names = g_string_new(nullptr);
    for (size_t index = 0; whyseq_learner_at(index).name; index++)
        g_string_append_printf(names, "%s%s", index ? " " : "", whyseq_learner_at(index).name);
    return g_string_free(names, false);
}

static void append_bash_cases(GString *text, const Command *command)
{
    g_autoptr(GArray) offers = command_offers(command);
    g_autoptr(GString) spellings = g_string_new("--help");
    for (size_t index = 0; index < offers->len; index++) {
        const Offer *offer = &g_array_index(offers, Offer, index);
        g_autofree char *words = value_words(offer->option);
        g_string_append_printf(spellings, " --%s", offer->spelling);
        if (words)
            g_string_append_printf(text, "    '%s --%s '*) words='%s' ;;\n", command->name,
                                   offer->spelling, words);
    }
    g_string_append_printf(text, "    '%s '*' -'*) words='%s' ;;\n", command->name, spellings->str);
}

void append_bash_completion(GString *text)
{
    g_string_append(text, "_whyseq() {\n    local words=\n"
                          "    case \"${COMP_WORDS[1]} $3 $2\" in\n");
    for (const Command *const *command = commands; *command; command++)
        append_bash_cases(text, *command);
    g_string_append(text, "    esac\n    ((COMP_CWORD > 1)) || words='--help --version");
    for (const Command *const *command = commands; *command; command++)
        g_string_append_printf(text, " %s", (*command)->name);
    g_string_append(text, "'\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
                          "complete -o default -F _whyseq whyseq\n");
}

static void append_zsh_word(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void append_zsh_word(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *word = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(text, " \\\n        %s", quoted);
}

static void append_zsh_case(GString *text, const Command *command)
{
    g_autoptr(GArray) offers = command_offers(command);
    g_string_append_printf(text, "    %s) _arguments", command->name);
    for (size_t index = 0; index < offers->len; index++) {
        const Offer *offer = &g_array_index(offers, Offer, index);
        g_autofree char *words = value_words(offer->option);
        g_autofree char *help = g_strdelimit(g_strdup(offer->option->help), "[]", ' ');
        if (offer->option->type == WHYSEQ_OPTION_FLAG)
            append_zsh_word(text, "--%s[%s]", offer->spelling, help);
        else if (words)
            append_zsh_word(text, "*--%s[%s]:value:(%s)", offer->spelling, help, words);
        else
            append_zsh_word(text, "*--%s[%s]:value:_files", offer->spelling, help);
    }
    g_string_append(text, " '*:file:_files' ;;\n");
}

void append_zsh_completion(GString *text)
{
    g_string_append(text, "#compdef whyseq\nif ((CURRENT == 2)); then\n    local -a names\n"
                          "    set -A names");
    for (const Command *const *command = commands; *command; command++)
        append_zsh_word(text, "%s:%s", (*command)->name, (*command)->summary);
    g_string_append(text, "\n    _describe command names\n    return\nfi\n"
                          "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (const Command *const *command = commands; *command; command++)
        append_zsh_case(text, *command);
    g_string_append(text, "esac\n");
}
