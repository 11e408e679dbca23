#include "formats/xml.h"

#include <expat.h>

#include "base/on_demand.h"

enum {
    PARSE_BLOCK = 1 << 20
};

// clang-format off
#define EXPAT(each) \
    each(XML_ErrorString) each(XML_GetCurrentLineNumber) each(XML_GetErrorCode) each(XML_Parse) \
    each(XML_ParserCreate) each(XML_ParserFree) each(XML_SetCharacterDataHandler) \
    each(XML_SetElementHandler) each(XML_SetUserData) each(XML_StopParser)
// clang-format on

typedef struct {
    XmlReader *reader;
    struct {
        EXPAT(POINTER_TO)
    } expat;
    XML_Parser parser;
    GString *content;
    bool stopped; /* The parser may still report the end of an empty element. */
} Parsing;

static void note_line(const Parsing *parsing)
{
    if (!parsing->stopped)
        parsing->reader->line = parsing->expat.XML_GetCurrentLineNumber(parsing->parser);
}

static void go_on_if(Parsing *parsing, bool handled)
{
    g_string_truncate(parsing->content, 0);
    parsing->stopped = !handled;
    if (!handled)
        parsing->expat.XML_StopParser(parsing->parser, false);
}

static void on_start(void *data, const char *name, [[maybe_unused]] const char **attributes)
{
    Parsing *parsing = data;
    note_line(parsing);
    parsing->reader->depth++;
    go_on_if(parsing, parsing->reader->start(parsing->reader->context, name));
}

static void on_end(void *data, const char *name)
{
    Parsing *parsing = data;
    if (parsing->stopped)
        return;
    note_line(parsing);
    char *content = g_strstrip(parsing->content->str);
    go_on_if(parsing, parsing->reader->end(parsing->reader->context, name, content));
    parsing->reader->depth--;
}

static void on_text(void *data, const char *text, int length)
{
    g_string_append_len(((Parsing *)data)->content, text, length);
}

static bool parse(const Parsing *parsing, const char *text, size_t length)
{
    for (; length > PARSE_BLOCK; text += PARSE_BLOCK, length -= PARSE_BLOCK)
        if (!parsing->expat.XML_Parse(parsing->parser, text, PARSE_BLOCK, false))
            return false;
    return parsing->expat.XML_Parse(parsing->parser, text, (int)length, true);
}

bool xml_read(XmlReader *reader, const char *text, size_t length, whyseq_error **error)
{
    g_autoptr(GString) content = g_string_new(nullptr);
    Parsing parsing = {reader, .content = content};
    reader->line = 1;
    if (!load_library("libexpat.so.1", EXPAT(NAME_OF), &parsing.expat, error))
        return false;
    XML_Parser parser = parsing.parser = parsing.expat.XML_ParserCreate("UTF-8");
    parsing.expat.XML_SetUserData(parser, &parsing);
    parsing.expat.XML_SetElementHandler(parser, on_start, on_end);
    parsing.expat.XML_SetCharacterDataHandler(parser, on_text);
    bool parsed = parse(&parsing, text, length) ||
                  fail(error, WHYSEQ_ERROR_INPUT, "this is not valid XML (%s); export it again",
                       parsing.expat.XML_ErrorString(parsing.expat.XML_GetErrorCode(parser)));
    note_line(&parsing);
    parsing.expat.XML_ParserFree(parser);
    return parsed;
}
