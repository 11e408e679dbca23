/* Registers in plain words. */
#pragma once

#include "learn/rules/guard_set.h"

/* A register too intricate to describe in passing gets a label, "switch A", when first mentioned.
 */
typedef struct {
    const GuardSet *set;
    const Alphabet *alphabet;
    GArray *labelled; /* Their indexes, as uint16_t, in order of mention. */
} Speaker;

bool is_intricate(const GuardSet *set, unsigned index);
/* Appends a full description of an intricate register, which may mention more of them. */
void append_definition(GString *text, const Speaker *speaker, unsigned index);

/* A register, with the events that do each operation to it in words: "copy, cut or paste". */
typedef struct {
    const Register *target;
    char *causes[OPERATION_COUNT]; /* Null where there are none. */
} Account;

Account account_of(const Speaker *speaker, unsigned index);
void account_clear(Account *account);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Account, account_clear)

#define OPERATION_BIT(operation) (1U << (operation))

/* Whether events do nothing to the register but keep it, or one of the set of `operations`. */
bool account_has_only(const Account *account, unsigned operations);
/* For a flag that only events set and clear: what moves it away from its start, and what back. */
bool account_as_latch(const Account *account, const char **away, const char **back);
/* For a flag that is on only right after some events: those. */
const char *account_as_pulse(const Account *account);

/* Appends " since the last `causes`", unless they are null. */
void append_since(GString *text, const char *causes);
/* Appends what is true when the test holds: "no copy has happened since the last clear". An
 * intricate register goes by its label and, `with_gist`, some of the events that change it. */
void append_clause(GString *text, const Speaker *speaker, Test test, bool with_gist);
