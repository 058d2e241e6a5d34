#include "path/plot.h"

#include "base/escape.h"

// In pixels.
enum { PANEL = 480, LEFT = 64, TOP = 40, BOTTOM = 48, RIGHT = 24, LEGEND_ROW = 20, LEGEND_COLUMNS = 4 };
enum { X, Y, Z, AXES };
enum { WIDTH = 2 * (LEFT + PANEL) + RIGHT };

// Okabe and Ito's colours, which stay apart for colour-blind readers.
static const char *const colors[] = {"#d55e00", "#0072b2", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#000000"};

typedef struct {
    const listing_t *listing;
    double middle[AXES];
    double side, tick; // metres across a panel, and between grid lines
    int widest;        // X or Y, whichever the routes spread further along
    buffer_t *out;
} plot_t;

typedef struct {
    const char *title;
    int across, up;
} panel_t;

static double along(vec3_t point, int axis) {
    return axis == X ? point.x : axis == Y ? point.y : point.z;
}

static vec3_t point_of(const listing_t *listing, const route_t *route, uint32_t point) {
    return route_position(route, listing_time(listing, route, point));
}

static void frame_routes(plot_t *plot) {
    const listing_t *listing = plot->listing;
    double low[AXES] = {INFINITY, INFINITY, INFINITY}, high[AXES] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t s = 0; s < listing->route_sets.count; s++) {
        const route_list_t routes = listing->route_sets.items[s].routes;
        for (size_t i = 0; i < routes.count * listing->points; i++) {
            const vec3_t point =
                point_of(listing, &routes.items[i / listing->points], (uint32_t)(i % listing->points));
            for (int axis = 0; axis < AXES; axis++) {
                low[axis] = fmin(low[axis], along(point, axis));
                high[axis] = fmax(high[axis], along(point, axis));
            }
        }
    }
    plot->side = 0.1;
    for (int axis = 0; axis < AXES; axis++) {
        plot->middle[axis] = (low[axis] + high[axis]) / 2;
        plot->side = fmax(plot->side, 1.1 * (high[axis] - low[axis]));
    }
    plot->widest = high[Y] - low[Y] > high[X] - low[X] ? Y : X;
    const double least_tick = plot->side / 10, decade = pow(10, floor(log10(least_tick)));
    plot->tick = decade * (least_tick > 5 * decade ? 10 : least_tick > 2 * decade ? 5 : 2);
}

// Pixels from the left or the bottom of a panel.
static double pixels(const plot_t *plot, int axis, double metres) {
    return PANEL * (0.5 + (metres - plot->middle[axis]) / plot->side);
}

// With Y up, the preset's Y is the listing's -Z.
static double axis_sign(const plot_t *plot, int axis) {
    return plot->listing->up == UP_Y && axis == Y ? -1 : 1;
}

static char axis_name(const plot_t *plot, int axis) {
    return (plot->listing->up == UP_Y ? "XZY" : "XYZ")[axis];
}

static void write_grid(const plot_t *plot, int axis, bool upright) {
    buffer_t *out = plot->out;
    const int64_t first = (int64_t)ceil((plot->middle[axis] - plot->side / 2) / plot->tick);
    const int64_t last = (int64_t)floor((plot->middle[axis] + plot->side / 2) / plot->tick);
    for (int64_t line = first; line <= last; line++) {
        const double metres = (double)line * plot->tick, at = pixels(plot, axis, metres);
        const char *stroke = line == 0 ? "#888" : "#e4e4e4";
        if (upright)
            buffer_printf(
                out, "<path d=\"M0 %.1fh%d\" stroke=\"%s\"/><text x=\"-6\" y=\"%.1f\" text-anchor=\"end\">",
                PANEL - at, PANEL, stroke, PANEL - at + 4);
        else
            buffer_printf(
                out,
                "<path d=\"M%.1f 0v%d\" stroke=\"%s\"/><text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">", at,
                PANEL, stroke, at, PANEL + 16);
        buffer_number(out, metres * axis_sign(plot, axis), 2);
        buffer_puts(out, "</text>\n");
    }
    if (upright)
        buffer_printf(out, "<text transform=\"translate(-44 %d) rotate(-90)\"", PANEL / 2);
    else
        buffer_printf(out, "<text x=\"%d\" y=\"%d\"", PANEL / 2, PANEL + 34);
    buffer_printf(out, " text-anchor=\"middle\">%c (m)</text>\n", axis_name(plot, axis));
}

static void write_route(const plot_t *plot, const panel_t *panel, const route_t *route, const char *title,
                        const char *color) {
    buffer_t *out = plot->out;
    double x = 0, y = 0;
    buffer_puts(out, "<polyline fill=\"none\" points=\"");
    for (uint32_t i = 0; i < plot->listing->points; i++) {
        const vec3_t point = point_of(plot->listing, route, i);
        x = pixels(plot, panel->across, along(point, panel->across));
        y = PANEL - pixels(plot, panel->up, along(point, panel->up));
        buffer_puts(out, i > 0 ? " " : "");
        buffer_number(out, x, 1);
        buffer_byte(out, ',');
        buffer_number(out, y, 1);
    }
    buffer_printf(out,
                  "\"><title>%s</title></polyline><circle cx=\"%.1f\" cy=\"%.1f\" r=\"2\" fill=\"%s\"/>\n",
                  title, x, y, color);
}

static void write_panel(const plot_t *plot, const panel_t *panel, int left) {
    buffer_t *out = plot->out;
    buffer_printf(out, "<g transform=\"translate(%d %d)\">\n<text y=\"-12\" font-size=\"15\">%s</text>\n",
                  left, TOP, panel->title);
    write_grid(plot, panel->across, false);
    write_grid(plot, panel->up, true);
    buffer_printf(out, "<rect width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#888\"/>\n", PANEL, PANEL);
    size_t path = 0;
    for (size_t s = 0; s < plot->listing->route_sets.count; s++) {
        const route_set_t *route_set = &plot->listing->route_sets.items[s];
        path += s > 0 && route_set->set == 0;
        const char *color = colors[path % COUNT_OF(colors)], *name = escape_xml(out->arena, route_set->name);
        buffer_printf(out, "<g stroke=\"%s\" stroke-width=\"1.25\" stroke-opacity=\"0.8\">\n", color);
        for (size_t i = 0; i < route_set->routes.count; i++)
            write_route(plot, panel, &route_set->routes.items[i], arena_printf(out->arena, "%s %zu", name, i),
                        color);
        buffer_puts(out, "</g>\n");
    }
    buffer_puts(out, "</g>\n");
}

// Returns the legend's height in pixels.
static size_t write_legend(const listing_t *listing, buffer_t *out) {
    size_t path = 0;
    for (size_t s = 0; s < listing->route_sets.count; s++) {
        if (listing->route_sets.items[s].set > 0)
            continue;
        const size_t x = LEFT + path % LEGEND_COLUMNS * ((WIDTH - LEFT) / LEGEND_COLUMNS);
        const size_t y = TOP + PANEL + BOTTOM + path / LEGEND_COLUMNS * LEGEND_ROW;
        buffer_printf(out,
                      "<rect x=\"%zu\" y=\"%zu\" width=\"18\" height=\"3\" fill=\"%s\"/><text x=\"%zu\" "
                      "y=\"%zu\">%s</text>\n",
                      x, y + 4, colors[path % COUNT_OF(colors)], x + 24, y + 10,
                      escape_xml(out->arena, listing->route_sets.items[s].name));
        path++;
    }
    return DIVIDE_UP(path, LEGEND_COLUMNS) * LEGEND_ROW;
}

void plot_write(const listing_t *listing, buffer_t *out) {
    plot_t plot = {.listing = listing, .out = out};
    frame_routes(&plot);
    buffer_t legend = {.arena = out->arena};
    const size_t height = TOP + PANEL + BOTTOM + write_legend(listing, &legend);
    buffer_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#333\">\n"
        "<rect width=\"%d\" height=\"%zu\" fill=\"#fff\"/>\n",
        WIDTH, height, WIDTH, height, WIDTH, height);
    write_panel(&plot, &(panel_t){"From the side", plot.widest, Z}, LEFT);
    write_panel(&plot, &(panel_t){"From above", X, Y}, 2 * LEFT + PANEL);
    buffer_printf(out, "%s</svg>\n", buffer_text(&legend));
}
