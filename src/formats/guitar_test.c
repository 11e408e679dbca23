/* A GUITAR test case: one run, whose events are the steps' EventIds. */
#include <expat.h>

#include "formats/format.h"
#include "formats/text.h"

typedef struct {
    const Reading *reading;
    XML_Parser parser;
    uint64_t blank_lines; /* Before what the parser was given. */
    unsigned depth;
    GString *text;
    EventBuffer buffer;
    whyseq_error *error;
} TestCase;

static void on_start(void *data, const char *name, G_GNUC_UNUSED const char **attributes)
{
    TestCase *test = data;
    g_string_truncate(test->text, 0);
    if (test->depth++ == 0 && g_ascii_strcasecmp(name, "TestCase") != 0) {
        fail(&test->error, WHYSEQ_ERROR_INPUT, "a GUITAR test case is a <TestCase>, not <%s>",
             name);
        XML_StopParser(test->parser, false);
    }
}

static void on_text(void *data, const char *text, int length)
{
    g_string_append_len(((TestCase *)data)->text, text, length);
}

static void on_end(void *data, const char *name)
{
    enum {
        DEPTH_OF_EVENT = 3
    };
    TestCase *test = data;
    if (test->depth-- != DEPTH_OF_EVENT || g_ascii_strcasecmp(name, "EventId") != 0)
        return;
    const char *event = g_strstrip(test->text->str);
    if (!*event)
        fail(&test->error, WHYSEQ_ERROR_INPUT, "the <EventId> is empty");
    if (test->error || !event_buffer_add(&test->buffer, test->reading->sink->runs->alphabet, event,
                                         strlen(event), &test->error))
        XML_StopParser(test->parser, false);
}

static bool parse(TestCase *test, const char *text, size_t length, whyseq_error **error)
{
    XML_SetUserData(test->parser, test);
    XML_SetElementHandler(test->parser, on_start, on_end);
    XML_SetCharacterDataHandler(test->parser, on_text);
    if (XML_Parse(test->parser, text, (int)length, true) == XML_STATUS_OK)
        return true;
    fail(&test->error, WHYSEQ_ERROR_INPUT, "this is not valid XML: %s",
         XML_ErrorString(XML_GetErrorCode(test->parser)));
    fail_with(error, test->error);
    return fail_within_line(error, test->reading->input,
                            test->blank_lines + XML_GetCurrentLineNumber(test->parser));
}

static bool read_test(const Reading *reading, whyseq_error **error)
{
    size_t length = 0;
    g_autofree char *text = input_read_all(reading->input, &length, error);
    if (!text)
        return false;
    if (!check_record_size(length, error))
        return fail_within_line(error, reading->input, 1);
    g_autoptr(GString) cell = g_string_new(NULL);
    TestCase test = {reading, XML_ParserCreate("UTF-8"), .text = cell};
    g_autofree char *id = input_stem(reading->input);
    Run run = {.line = 1, .id = id};
    size_t blank = strspn(text, " \t\r\n"); /* XML allows nothing before its declaration. */
    test.blank_lines = count_lines(text, blank);
    bool read = parse(&test, text + blank, length - blank, error);
    event_buffer_lend(&test.buffer, &run);
    read = read && sink_add(reading, &run, error);
    XML_ParserFree(test.parser);
    event_buffer_clear(&test.buffer);
    return read;
}

static bool recognise(const char *start, size_t length)
{
    Word sample = word_trimmed((Word){start, length});
    return sample.length > 0 && *sample.text == '<' &&
           (g_strstr_len(start, (gssize)length, "<TestCase") ||
            g_strstr_len(start, (gssize)length, "<?xml"));
}

const Format guitar_format = {
    .name = "guitar",
    .extensions = ".tst",
    .recognise = recognise,
    .read = read_test,
};
