/* The options of a command: its own tables and the shared ones that it takes. */
#pragma once

#include "command.h"

typedef enum {
    GROUP_OWN,
    GROUP_LIBRARY,
    GROUP_OUTPUT,
    GROUP_LEARNING,
    GROUP_CONTROL,
    GROUP_READING,
    GROUP_COUNT,
} Group;

typedef struct {
    const whyseq_option *option;
    Group group;
    char *spelling; /* Without dashes. A flag that is on by default is spelled no-NAME. */
} Offer;

/* The options that the command has a use for, as Offers. */
GArray *command_offers(const Command *command);

typedef struct {
    whyseq_settings *groups[GROUP_COUNT];
    whyseq_settings *learning; /* --features and each --set. */
    GPtrArray *option_files;
    whyseq_control control;
    Invocation invocation;
    bool wants_help;
} CommandLine;

/* `arguments[0]` is the command's name. Prints what is wrong, or leaves it in `error`. */
bool command_line_parse(CommandLine *line, const Command *command, int count, char **arguments,
                        whyseq_error **error);
void command_line_clear(CommandLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandLine, command_line_clear)
