/* Event names and their numbers. */
#pragma once

#include "base/error.h"

typedef uint16_t Event;
#define NO_EVENT ((Event)UINT16_MAX)

typedef struct Alphabet Alphabet;

Alphabet *alphabet_new(void);
Alphabet *alphabet_copy(const Alphabet *alphabet);
void alphabet_free(Alphabet *alphabet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Alphabet, alphabet_free)

size_t alphabet_size(const Alphabet *alphabet);
const char *alphabet_name(const Alphabet *alphabet, Event event);
/* The name as a run file spells it: quoted only where it must be. */
const char *alphabet_word(const Alphabet *alphabet, Event event);

/* Names are compared after Unicode NFC. NO_EVENT if absent. */
Event alphabet_find(const Alphabet *alphabet, const char *name, size_t length);
/* Finds or adds the name. NO_EVENT and an error past a limit, or for text that is not UTF-8. */
Event alphabet_add(Alphabet *alphabet, const char *name, size_t length, whyseq_error **error);

/* The same names in event order: numbers by value first, then other names by code point. */
Alphabet *alphabet_sorted(const Alphabet *alphabet);
/* For each event of `from`, its number in `to` or NO_EVENT. Release it with g_free. */
Event *alphabet_map(const Alphabet *from, const Alphabet *to);
