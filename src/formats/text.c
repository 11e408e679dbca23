#include "formats/text.h"

#include "whyseq/runs.h"

char *word_folded(Word word)
{
    g_autofree char *valid =
        g_utf8_make_valid(word.text, (gssize)MIN(word.length, WHYSEQ_MAX_NAME_BYTES));
    g_autofree char *lower = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_NFC);
}

const char *word_to_id(Word word, GString *id, whyseq_error **error)
{
    if (word.length > WHYSEQ_MAX_NAME_BYTES) {
        fail(error, WHYSEQ_ERROR_LIMIT, "the run's id is over the limit of 4 KiB; shorten it");
        return nullptr;
    }
    if (!g_utf8_validate_len(word.text, word.length, nullptr)) {
        fail_not_text(word.text, word.length, error);
        return nullptr;
    }
    if (word_is_ascii(word)) {
        /* The word may be in `id` already. */
        return memmove(g_string_set_size(id, word.length)->str, word.text, word.length);
    }
    g_autofree char *normal = g_utf8_normalize(word.text, (gssize)word.length, G_NORMALIZE_NFC);
    return g_string_assign(id, normal)->str;
}
