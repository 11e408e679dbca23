#include "explain/charts.h"

#include <math.h>

#include "explain/page.h"
#include "explain/phrases.h"

constexpr int LONGEST_LABEL = 32;
constexpr int LETTER_WIDTH = 8;
constexpr int TITLE_HEIGHT = 40;

static GString *chart_begin(const char *title, int width, int height)
{
    GString *svg = g_string_new(nullptr);
    width = MAX(width, LETTER_WIDTH * (int)strlen(title) + 16);
    markup(svg,
           "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%d\" height=\"%d\" "
           "viewBox=\"0 0 %d %d\" font-family=\"Helvetica,Arial,sans-serif\" font-size=\"13\" "
           "fill=\"#1c2430\">\n<title>%s</title>\n"
           "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
           "<text x=\"8\" y=\"20\" font-size=\"14\" font-weight=\"bold\">%s</text>\n",
           width, height, width, height, title, title);
    return svg;
}

/* `y` is the middle of the letters, and `anchor` is start, middle or end. */
static void add_label(GString *svg, int x, int y, const char *anchor, const char *label)
{
    g_autofree char *shown = shorten(label, LONGEST_LABEL);
    markup(svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y + 4, anchor, shown);
}

static int label_width(const char *label)
{
    return LETTER_WIDTH * MIN(strlen(label), LONGEST_LABEL) + 20;
}

static void add_box(GString *svg, int x, int y, int width, int height, const char *colour)
{
    markup(svg, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" fill=\"%s\"/>\n", x, y,
           width, height, colour);
}

GString *chart_bars(const char *title, const Bar *bars, size_t count)
{
    const int row_height = 26, width = 960, note_width = 240;
    int left = 0;
    for (size_t index = 0; index < count; index++)
        left = MAX(left, label_width(bars[index].label));
    int full = width - note_width - left;
    GString *svg = chart_begin(title, width, TITLE_HEIGHT + row_height * (int)count);
    for (size_t index = 0; index < count; index++) {
        const Bar *bar = &bars[index];
        int y = TITLE_HEIGHT + row_height * (int)index;
        add_label(svg, left - 10, y + 8, "end", bar->label);
        add_box(svg, left, y, full, 16, "#eef1f5");
        if (bar->share > 0)
            add_box(svg, left, y, MAX(2, full * MIN(bar->share, 1)), 16, bar->colour);
        add_label(svg, left + full + 56, y + 8, "end", percent(bar->share).text);
        g_autofree char *note = bar->note ? shorten(bar->note, 26) : nullptr;
        if (note)
            markup(svg, "<text x=\"%d\" y=\"%d\" fill=\"#5b6777\">%s</text>\n", left + full + 66,
                   y + 12, note);
    }
    return g_string_append(svg, "</svg>\n");
}

enum {
    PLOT_LEFT = 64,
    PLOT_WIDTH = 660,
    PLOT_HEIGHT = 300,
    PLOT_BOTTOM = TITLE_HEIGHT + PLOT_HEIGHT,
};

/* What the edges of the plot stand for. */
typedef struct {
    double left, right, low, high, tick;
} Axes;

static double spread_of(const Point *point)
{
    return isnan(point->spread) ? 0 : point->spread;
}

static Axes fit_axes(const Curve *curves, size_t count)
{
    Axes axes = {.left = INFINITY, .right = -INFINITY, .low = 1, .high = 0};
    for (const Curve *curve = curves; curve < curves + count; curve++)
        for (guint index = 0; index < curve->points->len; index++) {
            const Point *point = &g_array_index(curve->points, Point, index);
            axes.left = fmin(axes.left, point->x - 1);
            axes.right = fmax(axes.right, point->x + 1);
            axes.low = fmin(axes.low, point->share - spread_of(point));
            axes.high = fmax(axes.high, point->share + spread_of(point));
        }
    double range = axes.high - axes.low, margin = (axes.right - axes.left) / 30;
    axes.tick = range > 0.3 ? 0.1 : range > 0.12 ? 0.05 : range > 0.06 ? 0.02 : 0.01;
    axes.low = CLAMP(floor(axes.low / axes.tick) * axes.tick, 0, 1 - axes.tick);
    axes.high = CLAMP(ceil(axes.high / axes.tick) * axes.tick, axes.low + axes.tick, 1);
    axes.left -= margin;
    axes.right += margin;
    return axes;
}

static int plot_x(const Axes *axes, double x)
{
    return PLOT_LEFT + PLOT_WIDTH * (x - axes->left) / (axes->right - axes->left);
}

static int plot_y(const Axes *axes, double share)
{
    double height = (CLAMP(share, axes->low, axes->high) - axes->low) / (axes->high - axes->low);
    return PLOT_BOTTOM - (int)lround(PLOT_HEIGHT * height);
}

static void add_axes(GString *svg, const Axes *axes, const GArray *points, const char *x_title)
{
    for (int tick = 0; tick <= lround((axes->high - axes->low) / axes->tick); tick++) {
        double share = axes->low + tick * axes->tick;
        g_autofree char *label = g_strdup_printf("%ld%%", lround(100 * share));
        markup(svg, "<path d=\"M%d %dh%d\" stroke=\"#e4e8ee\"/>\n", PLOT_LEFT, plot_y(axes, share),
               PLOT_WIDTH);
        add_label(svg, PLOT_LEFT - 10, plot_y(axes, share), "end", label);
    }
    int free_from = 0;
    for (guint index = 0; index < points->len; index++) {
        double x = g_array_index(points, Point, index).x;
        g_autofree char *label = g_strdup_printf("%ld", lround(x));
        if (plot_x(axes, x) < free_from)
            continue;
        add_label(svg, plot_x(axes, x), PLOT_BOTTOM + 16, "middle", label);
        free_from = plot_x(axes, x) + label_width(label);
    }
    add_label(svg, PLOT_LEFT + PLOT_WIDTH / 2, PLOT_BOTTOM + 40, "middle", x_title);
}

static void add_curve(GString *svg, const Axes *axes, const Curve *curve, size_t position)
{
    /* Okabe and Ito's colours, which colour-blind readers can tell apart. */
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#000000"};
    const char *colour =
        curve->is_reference ? CHART_GREY : colours[position % G_N_ELEMENTS(colours)];
    g_autoptr(GString) line = g_string_new(nullptr);
    for (guint index = 0; index < curve->points->len; index++) {
        const Point *point = &g_array_index(curve->points, Point, index);
        if (isnan(point->share))
            continue;
        int x = plot_x(axes, point->x), y = plot_y(axes, point->share);
        g_string_append_printf(line, "%c%d %d", line->len ? 'L' : 'M', x, y);
        markup(svg,
               "<path d=\"M%d %dV%d\" stroke=\"%s\" stroke-width=\"5\" opacity=\".25\"/>"
               "<circle cx=\"%d\" cy=\"%d\" r=\"4\" fill=\"%s\"><title>%s: %s</title></circle>\n",
               x, plot_y(axes, point->share - spread_of(point)),
               plot_y(axes, point->share + spread_of(point)), colour, x, y, colour, curve->label,
               percent(point->share).text);
    }
    int key_x = PLOT_LEFT + PLOT_WIDTH + 20, key_y = TITLE_HEIGHT + 8 + 22 * (int)position;
    markup(svg,
           "<path d=\"%sM%d %dh24\" fill=\"none\" stroke=\"%s\" stroke-width=\"2.5\" "
           "stroke-dasharray=\"%s\"/>\n",
           line->str, key_x, key_y, colour, curve->is_reference ? "5 4" : "none");
    add_label(svg, key_x + 32, key_y, "start", curve->label);
}

GString *chart_curves(const char *title, const char *x_title, const Curve *curves, size_t count)
{
    int key_width = 0;
    for (size_t index = 0; index < count; index++)
        key_width = MAX(key_width, label_width(curves[index].label));
    GString *svg = chart_begin(title, PLOT_LEFT + PLOT_WIDTH + 52 + key_width,
                               MAX(PLOT_BOTTOM + 56, TITLE_HEIGHT + 22 * (int)count));
    Axes axes = fit_axes(curves, count);
    add_axes(svg, &axes, curves[0].points, x_title);
    for (size_t index = 0; index < count; index++)
        add_curve(svg, &axes, &curves[index], index);
    return g_string_append(svg, "</svg>\n");
}

/* One scale for every map, so that maps compare: white at one half and below, blue at all. */
static void add_cell(GString *svg, int x, int y, int width, int height, double share)
{
    double depth = isnan(share) ? 0 : pow(CLAMP(2 * share - 1, 0, 1), 2);
    g_autofree char *colour = g_strdup_printf("#%02x%02x%02x", (int)(243 - 213 * depth),
                                              (int)(246 - 160 * depth), (int)(250 - 90 * depth));
    add_box(svg, x + 1, y + 1, width - 2, height - 2, colour);
    markup(svg, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\" fill=\"%s\">%s</text>\n",
           x + width / 2, y + height / 2 + 4, depth > 0.55 ? "white" : "#1c2430",
           percent(share).text);
}

GString *chart_heat_map(const HeatMap *map)
{
    const int cell_height = 42, top = TITLE_HEIGHT + 24;
    int left = 0, cell_width = 76, rows = map->rows->len, columns = map->columns->len;
    for (int row = 0; row < rows; row++)
        left = MAX(left, label_width(map->rows->pdata[row]));
    for (int column = 0; column < columns; column++)
        cell_width = MAX(cell_width, label_width(map->columns->pdata[column]) - 12);
    GString *svg =
        chart_begin(map->title, left + cell_width * columns + 8, top + cell_height * rows + 8);
    for (int column = 0; column < columns; column++)
        add_label(svg, left + cell_width * column + cell_width / 2, top - 14, "middle",
                  map->columns->pdata[column]);
    for (int row = 0; row < rows; row++) {
        int y = top + cell_height * row;
        add_label(svg, left - 10, y + cell_height / 2, "end", map->rows->pdata[row]);
        for (int column = 0; column < columns; column++)
            add_cell(svg, left + cell_width * column, y, cell_width, cell_height,
                     map->shares[row * columns + column]);
    }
    return g_string_append(svg, "</svg>\n");
}
