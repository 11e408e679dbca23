/* jansson as the reference for the tokeniser. */
#pragma once

#include <stddef.h>

/* Aborts unless both refuse the first value in the text, or both read the same from it. */
void assert_tokens_agree_with_jansson(const char *text, size_t length);
