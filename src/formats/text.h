/* Comparing the names and keywords that readers meet. */
#pragma once

#include "formats/words.h"

#define WORD_OF(string) ((Word){(string), strlen(string)})

/* g_ascii_tolower, without the call. */
static inline char lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? (char)(character - 'A' + 'a') : character;
}

/* Whether the word is `keyword`, in any letter case. */
static inline bool word_is(Word word, const char *keyword)
{
    if (word.length != strlen(keyword))
        return false;
    for (size_t index = 0; index < word.length; index++)
        if (lower_case(word.text[index]) != lower_case(keyword[index]))
            return false;
    return true;
}

static inline Word word_trimmed(Word word)
{
    while (word.length && g_ascii_isspace(word.text[word.length - 1]))
        word.length--;
    for (; word.length && g_ascii_isspace(*word.text); word.length--)
        word.text++;
    return word;
}

static inline bool word_is_ascii(Word word)
{
    unsigned char bits = 0;
    for (size_t index = 0; index < word.length; index++)
        bits |= (unsigned char)word.text[index];
    return bits < 0x80;
}

/* The word in a form that letter case and the spelling of accents do not change. */
char *word_folded(Word word);

/* Copies an id into `id`, in Unicode NFC. Fails if it is too long or not text. */
const char *word_to_id(Word word, GString *id, whyseq_error **error);
