/* Telling from Playwright's error messages whether a control was unavailable. */
#pragma once

/* Whether the message is of an action that gave up on a control: one that was missing, hidden,
 * disabled, covered or moving. `test_timed_out` if the whole test ran out of time. */
bool playwright_was_blocked(const char *message, bool test_timed_out);
