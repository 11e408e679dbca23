/* The registry of commands. */
#include "help.h"

extern const Command learn_command, predict_command, explain_command, eval_command, stats_command,
    convert_command, features_command, check_command, diff_command, record_command,
    generate_command, explore_command, shrink_command;

const Command *const commands[] = {
    &learn_command,    &predict_command,  &explain_command, &eval_command, &stats_command,
    &convert_command,  &features_command, &check_command,   &diff_command, &record_command,
    &generate_command, &explore_command,  &shrink_command,  nullptr,
};
