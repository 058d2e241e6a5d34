#include "particles/view/erosion.h"

#include "graphics/shader_math.h"

// In pixels: a sprite only fades up to FADING_SIDE, and only has holes from one of the others. A soft edge
// looks most like a fade. A ramp looks least like one, since what is about to go cools.
#define FADING_SIDE 4.0F
#define RAMP_CUT_SIDE 9.0F
#define HARD_CUT_SIDE 16.0F
#define SOFT_CUT_SIDE 26.0F

// The mean over a texture of what is kept of each texel, or of its square. The noise is spread evenly.
static float mean_kept(float erosion, float edge, bool squared) {
    const float top = erosion * (1 + edge), whole = MAX(1 - top, 0);
    if (edge <= 0)
        return whole;
    const float least = MAX(1 - top / edge, 0), most = MIN(1 + (1 - top) / edge, 1);
    return whole + edge * (squared ? (most * most * most - least * least * least) / 3
                                   : (most * most - least * least) / 2);
}

erosion_t erosion_at(const look_settings_t *look, double age, float side) {
    const material_settings_t *material = &look->material;
    const float erosion = (float)material_erosion(material, age), edge = (float)material->erosion_edge;
    const float cut_side =
        material_has_ramp(material) ? RAMP_CUT_SIDE : mix(HARD_CUT_SIDE, SOFT_CUT_SIDE, edge);
    const float cut = erosion * saturate((side - FADING_SIDE) / (cut_side - FADING_SIDE));
    if (cut >= erosion)
        return (erosion_t){erosion, 0};
    // Fire that only adds loses its light twice over, as it thins and as it cools.
    const bool cools = material_has_ramp(material) && !blend_covers(look->blend);
    return (erosion_t){cut, 1 - mean_kept(erosion, edge, cools) / MAX(mean_kept(cut, edge, cools), 1e-9F)};
}
