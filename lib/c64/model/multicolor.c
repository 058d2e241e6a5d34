#include "c64/model/multicolor.h"

#include "base/buffer.h"

#include <string.h>

// The first stop with each colour, in order.
typedef struct {
    const stop_t *items[VIC_COLORS];
    uint32_t count;
    uint32_t colors; // a bit for each
} first_stops_t;

static first_stops_t first_stops(const stop_list_t *stops) {
    first_stops_t firsts = {0};
    for (const stop_t *stop = stops->items; stop < stops->items + stops->count; stop++) {
        if (!(firsts.colors >> stop->color & 1))
            firsts.items[firsts.count++] = stop;
        firsts.colors |= 1U << stop->color;
    }
    return firsts;
}

static const char *list_stops(arena_t *arena, const stop_list_t *stops, const first_stops_t *firsts) {
    buffer_t text = {.arena = arena};
    for (uint32_t i = 0; i < firsts->count; i++)
        buffer_printf(&text, "\n  stop %td: $%02X %s", firsts->items[i] - stops->items, firsts->items[i]->at,
                      vic_color_names[firsts->items[i]->color]);
    return buffer_text(&text);
}

status_t multicolor_solve(const c64_settings_t *settings, const stop_list_t *stops, ramp_t *ramp,
                          diag_t *diag) {
    TRY(ramp_start(stops, ramp, diag));
    const first_stops_t firsts = first_stops(stops);
    if (firsts.count > MULTICOLOR_VALUES)
        return diag_error(diag, firsts.items[MULTICOLOR_VALUES]->origin.place,
                          "multicolor shows four colours, and these stops have %u:%s\ndrop a stop, or use a "
                          "colour again",
                          firsts.count, list_stops(diag->arena, stops, &firsts));
    const uint32_t usable = firsts.colors & ((1U << MULTICOLOR_FLAG) - 1);
    if (!usable)
        return diag_error(
            diag, stops->items[0].origin.place,
            "in multicolor, colour RAM gives only colours 0-7, and none of these stops has one:%s\n"
            "use black, white, red, cyan, purple, green, blue or yellow for one of them",
            list_stops(diag->arena, stops, &firsts));
    uint32_t common = usable;
    for (size_t scene = 0; scene < settings->show.count; scene++)
        common &= first_stops(settings_stops(settings, scene)).colors;

    const uint32_t own = (uint32_t)__builtin_ctz(common ? common : usable);
    memset(ramp->colcodes, (int)(MULTICOLOR_FLAG | own), sizeof ramp->colcodes);
    for (uint32_t i = 0, background = 0; i < firsts.count; i++)
        if (firsts.items[i]->color != own)
            ramp->backgrounds[background++] = (uint8_t)firsts.items[i]->color;
    return STATUS_OK;
}

uint8_t multicolor_bits(const ramp_t *ramp, uint8_t color) {
    if (multicolor_pixel(MULTICOLOR_OWN_BITS, ramp->colcodes[0], ramp->backgrounds) == color)
        return MULTICOLOR_OWN_BITS;
    return (uint8_t)((const uint8_t *)memchr(ramp->backgrounds, color, MULTICOLOR_OWN_BITS) -
                     ramp->backgrounds);
}

void multicolor_order(const stop_list_t *stops, const ramp_t *ramp, uint8_t order[MULTICOLOR_VALUES]) {
    const first_stops_t firsts = first_stops(stops);
    for (uint32_t i = 0; i < MULTICOLOR_VALUES; i++)
        order[i] =
            i < firsts.count ? multicolor_bits(ramp, (uint8_t)firsts.items[i]->color) : (uint8_t)(i - 1);
}
