#include "particles/scene/lost_light.h"

#include "base/macros.h"
#include "graphics/shader_math.h"

// A sheet is sampled on a grid, which each of the sides divides. A sprite of WHOLE_SIDE pixels loses nothing.
enum { GRID = 48, SIZES = 9, WHOLE_SIDE = 56 };
static const uint8_t sides[SIZES + 1] = {1, 2, 3, 4, 6, 8, 12, 16, 24, WHOLE_SIDE};

enum { BINS = 33 };

// A sprite's heat runs to 1 in COOL_STEPS, and on to HEAT_MAX_GAIN in even steps of its inverse.
enum { COOL_STEPS = 12, HEATS = 2 * COOL_STEPS - COOL_STEPS / HEAT_MAX_GAIN + 1 };

typedef struct {
    float covers[SIZES + 1][BINS]; // by size, the cover of the texels of each heat
    float shape;                   // the sum of the means of heat and cover
} heat_survey_t;

struct lost_light {
    float colors[SIZES + 1][HEATS][3];
};

typedef struct {
    float heat, cover;
} heat_texel_t;

typedef struct {
    heat_texel_t at[GRID][GRID];
} heat_samples_t;

static heat_texel_t between(heat_texel_t a, heat_texel_t b, float share) {
    return (heat_texel_t){mix(a.heat, b.heat, share), mix(a.cover, b.cover, share)};
}

static void count_texel(float covers[BINS], heat_texel_t texel) {
    const float place = texel.heat * (BINS - 1);
    const int32_t bin = MIN((int32_t)place, BINS - 2);
    covers[bin] += texel.cover * ((float)bin + 1 - place);
    covers[bin + 1] += texel.cover * (place - (float)bin);
}

// Counts the texture as the rasteriser shows it from a level with this side.
static void count_level(float covers[BINS], const heat_samples_t *grid, uint32_t side) {
    const uint32_t span = GRID / side;
    heat_samples_t level = {0};
    for (uint32_t y = 0; y < GRID; y++)
        for (uint32_t x = 0; x < GRID; x++) {
            level.at[y / span][x / span].heat += grid->at[y][x].heat / (float)(span * span);
            level.at[y / span][x / span].cover += grid->at[y][x].cover / (float)(span * span);
        }
    float places[GRID];
    for (uint32_t i = 0; i < GRID; i++)
        places[i] = CLAMP(((float)i + 0.5F) / (float)span - 0.5F, 0, (float)side - 1);
    for (uint32_t y = 0; y < GRID; y++)
        for (uint32_t x = 0; x < GRID; x++) {
            const uint32_t column = (uint32_t)places[x], row = (uint32_t)places[y];
            const heat_texel_t *upper = &level.at[row][column], *lower = &level.at[row + 1][column];
            const float across = places[x] - (float)column;
            count_texel(covers, between(between(upper[0], upper[1], across),
                                        between(lower[0], lower[1], across), places[y] - (float)row));
        }
}

static void survey_sheet(heat_survey_t *survey, const image_t *sheet) {
    heat_samples_t grid;
    for (uint32_t y = 0; y < GRID; y++)
        for (uint32_t x = 0; x < GRID; x++) {
            const uint8_t *planes = image_pixel(sheet, (2 * x + 1) * sheet->width / (2 * GRID),
                                                (2 * y + 1) * sheet->height / (2 * GRID));
            const heat_texel_t texel = grid.at[y][x] = (heat_texel_t){planes[0] / 255.0F, planes[1] / 255.0F};
            count_texel(survey->covers[SIZES], texel);
            survey->shape += (texel.heat + texel.cover) / 2;
        }
    for (size_t size = 0; size < SIZES; size++)
        count_level(survey->covers[size], &grid, sides[size]);
}

static float ramp_channel(const heat_ramp_t *ramp, size_t channel, float heat) {
    const float place = saturate(heat) * (HEAT_STEPS - 1);
    const int32_t step = MIN((int32_t)place, HEAT_STEPS - 2);
    return mix(ramp->channels[channel][step], ramp->channels[channel][step + 1], place - (float)step) / 255;
}

const lost_light_t *lost_light_create(arena_t *arena, const image_t *const *sheets, size_t count,
                                      const heat_ramp_t *ramp) {
    heat_survey_t survey = {0};
    for (size_t i = 0; i < count; i++)
        survey_sheet(&survey, sheets[i]);
    lost_light_t *lost = ARENA_NEW(arena, lost_light_t, 1);
    for (size_t step = 0; step < HEATS && survey.shape > 0; step++) {
        const float place = (float)step / COOL_STEPS;
        for (size_t bin = 0; bin < BINS; bin++) {
            const float own = (float)bin / (BINS - 1), heat = place > 1 ? own / (2 - place) : own + place - 1;
            const float unit = ramp_channel(ramp, 3, heat) * ramp->peak / survey.shape;
            for (size_t channel = 0; channel < 3; channel++) {
                const float light = ramp_channel(ramp, channel, heat) * unit;
                for (size_t size = 0; size < SIZES; size++)
                    lost->colors[size][step][channel] +=
                        light * (survey.covers[SIZES][bin] - survey.covers[size][bin]);
            }
        }
    }
    return lost;
}

rgba_t lost_light_at(const lost_light_t *lost, float side, float heat) {
    side = MAX(side, 1);
    if (side >= WHOLE_SIDE)
        return (rgba_t){.a = 1};
    size_t size = 0;
    while (side >= (float)sides[size + 1])
        size++;
    const float larger = (side - (float)sides[size]) / (float)(sides[size + 1] - sides[size]);
    const float place = (heat > 1 ? 2 - 1 / heat : heat) * COOL_STEPS;
    const int32_t step = MIN((int32_t)place, HEATS - 2);
    const float(*small)[3] = &lost->colors[size][step], (*large)[3] = &lost->colors[size + 1][step];
    float color[3];
    for (size_t i = 0; i < 3; i++)
        color[i] = MAX(mix(mix(small[0][i], large[0][i], larger), mix(small[1][i], large[1][i], larger),
                           place - (float)step),
                       0);
    return (rgba_t){color[0], color[1], color[2], 1};
}
