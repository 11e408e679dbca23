/* The pages and scripts that the build writes from the command and option tables. */
#pragma once

#include "help.h"

void append_man_page(GString *text);
void append_markdown(GString *text);
void append_bash_completion(GString *text);
void append_zsh_completion(GString *text);
