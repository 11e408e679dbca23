/* Reading XML element by element. Attributes are not passed on. */
#pragma once

#include "base/error.h"

/* A handler returns false to stop, and keeps its own error. */
typedef struct {
    bool (*start)(void *context, const char *name);
    /* `content` is the text since the last tag, without the space around it. */
    bool (*end)(void *context, const char *name, const char *content);
    void *context;
    size_t depth;  /* Of the element being handled; the root's is 1. */
    uint64_t line; /* Where the parser is. */
} XmlReader;

/* `text` is UTF-8. Fails, with no place in the message, if it is malformed or a handler stopped. */
bool xml_read(XmlReader *reader, const char *text, size_t length, whyseq_error **error);
