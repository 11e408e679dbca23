/* The texts of --help, made from the command and option tables. */
#pragma once

#include "options.h"

/* Every command, ended by null. */
extern const Command *const commands[];

/* "-o, --output FILE" */
char *offer_synopsis(const Offer *offer);
/* The option's help, with its default. */
char *option_description(const whyseq_option *option);
/* A learner's setting with its default: "tune=true". */
char *setting_synopsis(const whyseq_option *option);

void print_overview(FILE *stream);
void print_command_help(const Command *command);
