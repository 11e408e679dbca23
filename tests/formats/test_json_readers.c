/* The tokeniser, and JSON Lines. */
#include "base/json.h"
#include "base/random.h"
#include "formats/json_tokens.h"
#include "support/json_oracle.h"
#include "support/read_cases.h"

static json_t *random_string(Random *random)
{
    static const char *const pieces[] = {"a",    "plain text", "\"",         "\\", "/", "\n",
                                         "\x01", "\u00e9",     "\U0001f600", "]",  " "};
    g_autoptr(GString) text = g_string_new(nullptr);
    for (uint32_t count = random_below(random, 8); count > 0; count--)
        g_string_append(text, pieces[random_below(random, G_N_ELEMENTS(pieces))]);
    return json_string(text->str);
}

static json_t *random_json(Random *random, int depth)
{
    uint32_t kind = depth == 0 ? 3 : random_below(random, depth < 4 ? 5 : 3);
    if (kind < 3)
        return kind == 0   ? random_string(random)
               : kind == 1 ? json_real(random_normal(random) * 1e20)
                           : json_null();
    json_t *holder = kind == 3 ? json_array() : json_object();
    for (uint32_t count = random_below(random, 5); count > 0; count--) {
        g_autoptr(json_t) key = random_string(random);
        json_t *value = random_json(random, depth + 1);
        kind == 3 ? json_array_append_new(holder, value)
                  : json_object_set_new(holder, json_string_value(key), value);
    }
    return holder;
}

static void test_tokens_agree_with_jansson(void)
{
    Random random = random_new(1, 0);
    g_auto(Growth) tokens = {};
    for (int trial = 0; trial < 1000; trial++) {
        g_autoptr(json_t) json = random_json(&random, 0);
        g_autofree char *text = json_dumps(json, trial % 2 ? JSON_INDENT(1) | JSON_ENSURE_ASCII
                                                           : JSON_COMPACT | JSON_ESCAPE_SLASH);
        size_t length = strlen(text);
        assert_tokens_agree_with_jansson(text, length);

        /* A reader relies on this to know that it should read more. */
        const char *at = text, *cut = text + random_below(&random, (uint32_t)length);
        g_assert_null(json_tokenise(&at, cut, &tokens, nullptr));
        g_assert_true(at == cut);

        static const char damage[] = "\",:[]{}\\0-.e ";
        text[cut - text] = damage[random_below(&random, sizeof damage - 1)];
        assert_tokens_agree_with_jansson(text, length);
    }
}

static void test_json_lines(void)
{
    ASSERT_READS(
        {"{'id':7,'verdict':'blocked','step':2,'events':['a',5]}\r\n\n{'events':[]}",
         "7 blocked: a !5\nunknown:\n"},
        {"{ 'Test ID':'t', 'Result':' OK ', 'took':-1.5e+3, 'Steps':'a b' }", "t pass: a b\n"},
        {"{'id':null,'verdict':null,'step':null,'events':['e\\u0301']}", "\u00e9\n"},
        {"{'bad':true,'\\u00e9':['a']}", "fail: a\n",
         .settings = "from=jsonl events-column=\u00e9 verdict-column=bad fail-value=true"});
}

static void test_bad_json_lines(void)
{
    g_autofree char *brackets = g_strnfill(1000, '[');
    g_autofree char *deep = g_strconcat("{'events':", brackets, nullptr);
    ASSERT_READS({"{'events':['a']}\n{'events':['a'", .error = "text:2: the line is not one whole"},
                 {"{'events':['a'],}", .error = "expected a key"},
                 {"{'events':['a']} {'events':['b']}", .error = "more follows"},
                 {"{'events':['a\\x']}", .error = "escapes"},
                 {"{'events':[open]}", .error = "expected a value"},
                 {"{'events':[null]}", .error = "list of names"},
                 {"{'events':['a\\u0000b']}", .error = "NUL"},
                 {"{'events':['\\ud83d']}", .error = "not UTF-8"},
                 {"{'events':['caf\xe9']}", .error = "--encoding"},
                 {"{'events':['a'],'events':['b']}", .error = "two columns"},
                 {"{'events':['a'],'step':0}", .error = "from 1 to"},
                 {"{'events':['a'],'verdict':1}", .error = "ambiguous"},
                 {"{'case':'t','event':'a'}", .error = "--events-column"},
                 {"[{'events':['a']}]", .settings = "from=jsonl", .error = "jq -c"},
                 {deep, .error = "nested past the limit"});
}

int main(int count, char **arguments)
{
    g_test_init(&count, &arguments, nullptr);
    g_test_add_func("/json/tokens", test_tokens_agree_with_jansson);
    g_test_add_func("/json/lines", test_json_lines);
    g_test_add_func("/json/bad-lines", test_bad_json_lines);
    return g_test_run();
}
