#include "explain/page.h"

static const char style[] =
    ":root{--ink:#1c2430;--soft:#5b6777;--line:#dfe4eb;--blue:#2563b0;--red:#c62828}\n"
    "*{box-sizing:border-box}\n"
    "body{margin:0;background:#f5f7fa;color:var(--ink);font:15px/1.5 system-ui,sans-serif}\n"
    "main{max-width:1040px;margin:auto;padding:36px 20px}\n"
    "h1{font-size:28px;margin:0 0 18px;letter-spacing:-.02em}\n"
    "h2{font-size:20px;margin:36px 0 6px}\n"
    "h3{font-size:16px;margin:0 0 8px;overflow-wrap:anywhere}\n"
    "p{margin:6px 0 12px}\n"
    "code{font:13px/1.6 ui-monospace,monospace;overflow-wrap:anywhere}\n"
    "ul{margin:0;padding-left:18px;overflow-wrap:anywhere}\n"
    "li{white-space:pre-wrap}\n"
    ".soft,footer{color:var(--soft)}\n"
    "footer{margin-top:36px;font-size:13px}\n"
    ".card,.tile{background:#fff;border:1px solid var(--line);border-radius:10px;"
    "padding:16px 20px;margin:0 0 12px;overflow-x:auto;break-inside:avoid}\n"
    ".tiles,.cards{display:flex;flex-wrap:wrap;column-gap:12px}\n"
    ".tile{flex:1 1 170px;color:var(--soft);font-size:13px}\n"
    ".tile b{display:block;font-size:26px;color:var(--ink);line-height:1.3}\n"
    ".rule{display:flex;flex-wrap:wrap;gap:8px 24px;align-items:flex-start}\n"
    ".rule>div{flex:1 1 340px;min-width:0}\n"
    ".rule>figure,.rule>p{flex:0 1 auto;max-width:100%}\n"
    "h3 small{font-weight:400;font-size:15px}\n"
    "details{flex:1 1 100%;min-width:0}\n"
    "summary{color:var(--blue);cursor:pointer;font-size:13px}\n"
    ".rule p{margin:6px 0 0}\n"
    ".rule .rank{color:var(--soft);margin-right:8px}\n"
    ".meter{height:6px;max-width:300px;border-radius:3px;background:var(--line)}\n"
    ".meter i{display:block;height:6px;border-radius:3px;background:var(--red)}\n"
    ".step{display:inline-block;background:#eef3fa;border-radius:5px;padding:0 6px;"
    "margin:2px 0;max-width:100%}\n"
    ".step.marked{background:var(--red);color:#fff}\n"
    "figure{margin:0}\n"
    "figure svg{display:block;max-width:100%;height:auto;margin:auto}\n"
    /* A large automaton scrolls, as shrinking it would leave it illegible. */
    ".large figure>div,details figure>div{overflow:auto;max-height:90vh}\n"
    ".large figure svg,details figure svg{max-width:none;zoom:.7}\n"
    "figcaption{text-align:right;font-size:12px}\n"
    "a{color:var(--blue);text-decoration:none}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:6px 10px;text-align:right;border-bottom:1px solid var(--line);"
    "white-space:nowrap;vertical-align:top}\n"
    "tr:last-child>*{border-bottom:0}\n"
    "th{color:var(--soft);font-size:13px;font-weight:600}\n"
    ".words{text-align:left;white-space:normal}\n"
    ".right{background:#e3f1e6}.wrong{background:#fbe3e3}\n"
    "@media print{body{background:#fff}figcaption{display:none}}\n";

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
