/* Messages, progress and Ctrl-C. */
#pragma once

#include "command.h"

/* Sends the control's notes and progress to standard error. If `catch_interrupts`, the first
 * Ctrl-C asks the work to stop and the second ends the process. */
void terminal_attach(whyseq_control *control, bool catch_interrupts);
void terminal_clear_progress(void);
