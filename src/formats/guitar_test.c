/* A GUITAR test case: one run, whose events are the steps' EventIds. */
#include "formats/format.h"
#include "formats/text.h"
#include "formats/xml.h"

typedef struct {
    XmlReader xml;
    Alphabet *alphabet;
    EventBuffer buffer;
    whyseq_error **error;
} TestCase;

static bool start_element(void *context, const char *name)
{
    const TestCase *test = context;
    return test->xml.depth > 1 || g_ascii_strcasecmp(name, "TestCase") == 0 ||
           fail(test->error, WHYSEQ_ERROR_INPUT, "a GUITAR test case is a <TestCase>, not <%s>",
                name);
}

static bool end_element(void *context, const char *name, const char *event)
{
    enum {
        DEPTH_OF_EVENT = 3
    };
    TestCase *test = context;
    if (test->xml.depth != DEPTH_OF_EVENT || g_ascii_strcasecmp(name, "EventId") != 0)
        return true;
    if (!*event)
        return fail(test->error, WHYSEQ_ERROR_INPUT, "the <EventId> is empty");
    return event_buffer_add(&test->buffer, test->alphabet, event, strlen(event), test->error);
}

static bool read_test(const Reading *reading, whyseq_error **error)
{
    size_t length = 0;
    g_autofree char *text = input_read_all(reading->input, &length, error);
    if (!text)
        return false;
    if (!check_record_size(length, error))
        return fail_within_line(error, reading->input, 1);
    TestCase test = {.xml = {start_element, end_element, &test},
                     .alphabet = reading->sink->runs->alphabet,
                     .error = error};
    g_autofree char *id = input_stem(reading->input);
    Run run = {.line = 1, .id = id};
    size_t blank = strspn(text, " \t\r\n"); /* XML allows nothing before its declaration. */
    bool read = xml_read(&test.xml, text + blank, length - blank, error) ||
                fail_within_line(error, reading->input, count_lines(text, blank) + test.xml.line);
    event_buffer_lend(&test.buffer, &run);
    read = read && sink_add(reading, &run, error);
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
