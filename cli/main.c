#include <signal.h>

#include "help.h"
#include "terminal.h"

static int run_with_output(const Command *command, Invocation *invocation)
{
    if (is_an_input(invocation, invocation->output_path))
        return refuse("the output would replace the input %s; name another file with -o",
                      invocation->output_path);
    g_autoptr(whyseq_output) output =
        whyseq_output_open(invocation->output_path, invocation->error);
    if (!output)
        return EXIT_ERROR;
    invocation->output = whyseq_output_stream(output);
    int status = command->run(invocation);
    terminal_clear_progress();
    if (status != EXIT_ERROR && !whyseq_output_commit(output, invocation->error))
        return EXIT_ERROR;
    return status;
}

static int run_command(const Command *command, int count, char **arguments, whyseq_error **error)
{
    g_auto(CommandLine) line = {};
    if (!command_line_parse(&line, command, count, arguments, error))
        return EXIT_ERROR;
    if (line.wants_help) {
        print_command_help(command);
        return EXIT_SUCCESS;
    }
    size_t given = line.invocation.argument_count;
    if (given < command->least_arguments || given > command->most_arguments)
        return refuse("too %s arguments; usage: whyseq %s %s",
                      given < command->least_arguments ? "few" : "many", command->name,
                      command->usage);
    terminal_attach(&line.control, command->takes & (TAKES_CONTROL | TAKES_READING));
    return run_with_output(command, &line.invocation);
}

int main(int count, char **arguments)
{
    /* So that passing a file size limit is a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);
    if (count < 2) {
        print_overview(stderr);
        return EXIT_ERROR;
    }
    const char *name = arguments[1];
    if (g_strv_contains((const char *[]){"--help", "-h", "help", nullptr}, name)) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    if (g_str_equal(name, "--version")) {
        printf("whyseq %s\n", whyseq_version());
        return EXIT_SUCCESS;
    }
    const Command *const *command = commands;
    while (*command && !g_str_equal((*command)->name, name))
        command++;
    if (!*command)
        return refuse("there is no command '%s'; see `whyseq --help`", name);
    whyseq_error *error = nullptr;
    int status = run_command(*command, count - 1, arguments + 1, &error);
    if (error)
        status = refuse("%s", whyseq_error_message(error));
    whyseq_error_free(error);
    return status;
}
