#include "explain/page.h"

static const char style[] = {
#embed "page.css" suffix(, 0)
};

void markup(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    /* File names need not be UTF-8. */
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    g_string_append(text, valid);
}

void page_begin(GString *page, const char *title)
{
    markup(page,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
           "<meta http-equiv=\"Content-Security-Policy\" "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
           "<title>%s</title>\n<style>\n",
           title);
    g_string_append(page, style);
    markup(page, "</style>\n</head>\n<body>\n<main>\n<h1>%s</h1>\n", title);
}

void page_end(GString *page)
{
    markup(page, "<footer>Made by whyseq %s.</footer>\n</main>\n</body>\n</html>\n",
           WHYSEQ_VERSION);
}

void page_add_tile(GString *page, const char *value, const char *meaning)
{
    markup(page, "<div class=\"tile\"><b>%s</b>%s</div>\n", value, meaning);
}

void page_add_sentences(GString *page, const GPtrArray *sentences)
{
    if (!sentences->len)
        return;
    markup(page, "<div class=\"card\"><ul>\n");
    for (guint index = 0; index < sentences->len; index++)
        markup(page, "<li>%s</li>\n", (const char *)sentences->pdata[index]);
    markup(page, "</ul></div>\n");
}

void page_add_figure(GString *page, const GString *svg, const char *name)
{
    g_autofree char *encoded = g_base64_encode((const guchar *)svg->str, svg->len);
    g_string_append_printf(page, "<figure><div>\n%s</div>\n", svg->str);
    markup(page,
           "<figcaption><a download=\"%s.svg\" href=\"data:image/svg+xml;base64,%s\">Save as SVG"
           "</a></figcaption>\n</figure>\n",
           name, encoded);
}
