// Horn and Schunck's method from coarse to fine, with errors that count by their size and not its square.
#include "image/flow.h"

#include "image/flow_level.h"

// What it costs for a vector to differ from its neighbour, and how that grows with each coarser level.
#define STIFFNESS 0.003F
#define STIFFER 1.5F

// An area keeps its vectors, or loses them, where their error is so many times a cross-fade's and a harmless
// one.
#define MOVING_RATIO 0.8F
#define STILL_RATIO 1.1F
#define HARMLESS_ERROR (0.2F / 255)

enum { COARSEST_SIDE = 8, MAX_FLOW_LEVELS = 12, AREA_HALVINGS = 4 };

// Larger levels hold little that the smaller have not found, so they get less work.
enum { LARGE_LEVEL_PIXELS = 256 * 384, WARPS = 5, LARGE_LEVEL_WARPS = 2 };

static inline float size_of(float4_t error) {
    return sqrtf(float4_total(error * error));
}

// Where things move by less than a pixel, or only fade, pushing a cell blurs it more than it helps. So
// vectors shorten to nothing in each area where a plain cross-fade is nearer the truth.
static void spare_still_areas(arena_t *arena, const float_frame_t *flow, const float_frame_t *frames) {
    float_frame_t errors = float_frame_create(arena, flow->width, flow->height);
    for (uint32_t y = 0, at = 0; y < flow->height; y++)
        for (uint32_t x = 0; x < flow->width; x++, at++) {
            const float4_t place = {(float)x, (float)y}, behind = place - flow->pixels[at] / 2,
                           ahead = place + flow->pixels[at] / 2;
            const float4_t between = frames[FLOW_BETWEEN].pixels[at],
                           pushed = float_frame_sample(&frames[FLOW_CELL], behind[0], behind[1]) +
                                    float_frame_sample(&frames[FLOW_NEXT], ahead[0], ahead[1]),
                           faded = frames[FLOW_CELL].pixels[at] + frames[FLOW_NEXT].pixels[at];
            errors.pixels[at] = (float4_t){size_of(pushed / 2 - between),
                                           size_of(faded / 2 - between) +
                                               (float4_total(between) > 0 ? HARMLESS_ERROR : 1e-9F)};
        }
    for (uint32_t i = 0; i < AREA_HALVINGS; i++)
        errors = float_frame_halved(arena, &errors);
    const float shrunk = 1.0F / (1 << AREA_HALVINGS);
    for (uint32_t y = 0, at = 0; y < flow->height; y++)
        for (uint32_t x = 0; x < flow->width; x++, at++) {
            const float4_t area = float_frame_sample(&errors, ((float)x + 0.5F) * shrunk - 0.5F,
                                                     ((float)y + 0.5F) * shrunk - 0.5F);
            const float kept = (STILL_RATIO - area[0] / area[1]) / (STILL_RATIO - MOVING_RATIO);
            flow->pixels[at] *= CLAMP(kept, 0, 1);
        }
}

static flow_desc_t halved(arena_t *arena, const flow_desc_t *level) {
    flow_desc_t half = {.limit = level->limit};
    for (size_t i = 0; i < FLOW_FRAMES; i++)
        if (level->frames[i].pixels)
            half.frames[i] = float_frame_halved(arena, &level->frames[i]);
    return half;
}

static uint32_t shorter_side(const flow_desc_t *level) {
    return MIN(level->frames[FLOW_CELL].width, level->frames[FLOW_CELL].height);
}

float_frame_t flow_find(arena_t *arena, const flow_desc_t *desc) {
    flow_desc_t levels[MAX_FLOW_LEVELS] = {*desc};
    float stiffnesses[MAX_FLOW_LEVELS] = {STIFFNESS};
    size_t count = 1;
    for (; count < MAX_FLOW_LEVELS && shorter_side(&levels[count - 1]) > COARSEST_SIDE; count++) {
        levels[count] = halved(arena, &levels[count - 1]);
        stiffnesses[count] = stiffnesses[count - 1] * STIFFER;
    }
    float_frame_t flow = float_frame_create(arena, 1, 1);
    while (count-- > 0) {
        const float_frame_t coarse = flow, *cell = &levels[count].frames[FLOW_CELL];
        flow = float_frame_create(arena, cell->width, cell->height);
        for (uint32_t y = 0, at = 0; y < flow.height; y++)
            for (uint32_t x = 0; x < flow.width; x++)
                flow.pixels[at++] = 2 * float_frame_enlarged(&coarse, x, y);
        if (shorter_side(&levels[count]) > 1)
            flow_refine(arena, &flow, &levels[count], stiffnesses[count],
                        float_frame_count(&flow) > LARGE_LEVEL_PIXELS ? LARGE_LEVEL_WARPS : WARPS);
    }
    flow_polish(&flow, desc, 0.5F);
    if (float_frame_count(&flow) <= LARGE_LEVEL_PIXELS)
        flow_polish(&flow, desc, 0.2F);
    spare_still_areas(arena, &flow, desc->frames);
    return flow;
}
