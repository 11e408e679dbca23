/* The registry of commands. */
#include "help.h"

#define PLANNED __attribute__((weak))
extern const Command learn_command, predict_command, explain_command PLANNED, eval_command PLANNED,
    stats_command, convert_command, features_command PLANNED, check_command PLANNED,
    diff_command PLANNED, record_command PLANNED, generate_command PLANNED, explore_command PLANNED,
    shrink_command PLANNED;

const Command *commands[] = {
    &learn_command,    &predict_command,  &explain_command, &eval_command, &stats_command,
    &convert_command,  &features_command, &check_command,   &diff_command, &record_command,
    &generate_command, &explore_command,  &shrink_command,  NULL,
};

__attribute__((constructor)) static void close_gaps(void)
{
    size_t kept = 0;
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        const Command *row = commands[index];
        commands[index] = NULL;
        if (row)
            commands[kept++] = row;
    }
}
