#include "particles/view/project.h"

#include "base/clones.h"
#include "base/trig.h"
#include "particles/view/facing.h"
#include "particles/view/motion_blur.h"

// A crowd's sprites do not fit the cache, and the processor does not fetch early enough for stores.
enum { SLOTS_AHEAD = 64 };

typedef struct {
    column_t x, y; // pixels right of and above the middle of the frame
    column_t depth;
    column_t pixels; // to a metre
    column_t width, height, angle;
} placed_t;

static void place(camera_view_t view, const particle_batch_t *batch, placed_t *placed) {
    // These hold the depth at 1 in an orthographic view, and above 0 in any.
    const double nearest = view.orthographic ? 1 : CAMERA_FADED * CAMERA_MIN_FADE_DEPTH;
    const double farthest = view.orthographic ? 1 : INFINITY;
    const double aspect = batch->look->settings->aspect;
    for (uint32_t i = 0; i < batch->count; i++) {
        const vec3_t point = view_point(&view, vectors_get(&batch->position, i));
        const double pixels = view.scale / CLAMP(point.z, nearest, farthest);
        placed->x[i] = point.x * pixels;
        placed->y[i] = point.y * pixels;
        placed->depth[i] = point.z;
        placed->pixels[i] = pixels;
        placed->width[i] = batch->size[i] * pixels;
        placed->height[i] = batch->size[i] * pixels * aspect;
        placed->angle[i] = batch->angle[i] - 360.0 * (int32_t)(batch->angle[i] * (1.0 / 360));
    }
}

// Rotates and lengthens the sprites along their motion across the frame.
static void align(camera_view_t view, const particle_batch_t *batch, placed_t *placed) {
    const double receding = view.orthographic ? 0 : 1 / view.scale, turn = batch->kind->align_angle;
    const streak_t stretch = particle_streak(batch->kind);
    const vectors_t *along = batch->kind->align_to == ALIGN_TO_LAUNCH ? &batch->launch : &batch->velocity;
    column_t across, up;
    for (uint32_t i = 0; i < batch->count; i++) {
        const vec3_t velocity = view_rotate(&view, vectors_get(along, i));
        across[i] = velocity.x - placed->x[i] * velocity.z * receding;
        up[i] = velocity.y - placed->y[i] * velocity.z * receding;
        const double speed = sqrt(across[i] * across[i] + up[i] * up[i]);
        placed->width[i] += speed * stretch.width * placed->pixels[i];
        placed->height[i] += speed * stretch.height * placed->pixels[i];
    }
    for (uint32_t i = 0; i < batch->count; i++)
        placed->angle[i] = degrees(trig_atan2((float)up[i], (float)across[i])) + turn;
}

// Sets the depth from which each sprite fades, which is infinite for one that cannot be seen. `blur` is how
// many pixels further it reaches.
static void cull(const projector_t *projector, const particle_batch_t *batch, const placed_t *placed,
                 const double *blur, double *restrict fade_depths) {
    const double nearest = camera_fade_depth(projector->camera, 0),
                 farthest = camera_fade_depth(projector->camera, INFINITY);
    // Lit smoke casts its shadow from outside the frame too.
    const double margin = batch->look->settings->material.lit ? INFINITY : 0;
    const double half_width = projector->view->width / 2.0 + margin,
                 half_height = projector->view->height / 2.0 + margin;
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        // Half the diagonal at most, and the pixel that smooths the edge.
        const double reach = M_SQRT1_2 * MAX(placed->width[i], placed->height[i]) + 1 + blur[i];
        const bool unseen = (fabs(placed->x[i]) > half_width + reach) |
                            (fabs(placed->y[i]) > half_height + reach) | (batch->size[i] <= 0);
        const double depth = CLAMP(batch->size[i], nearest, farthest);
        fade_depths[i] = unseen ? INFINITY : depth;
    }
}

// Inlined, so that the loop for plain sprites calls nothing, and keeps their look in registers.
static inline __attribute__((always_inline)) void fill_slots(const projector_t *projector,
                                                             const particle_batch_t *batch,
                                                             const placed_t *placed, slots_t slots,
                                                             bool is_plain) {
    const look_settings_t look = *batch->look->settings;
    const bool blurs = !is_plain && projector->shutter > 0;
    const double half_width = projector->view->width / 2.0, half_height = projector->view->height / 2.0;
    const size_t count = batch->count;
    vec3_t travels[BATCH_SIZE];
    column_t blur, fade_depths;
    for (uint32_t i = 0; i < count; i++) {
        if (blurs)
            travels[i] = motion_blur_travel(projector, batch, i);
        blur[i] = blurs ? fabs(travels[i].x) + fabs(travels[i].y) : 0;
    }
    cull(projector, batch, placed, blur, fade_depths);
    for (size_t i = 0; i < count; i++) {
        const double depth = placed->depth[i];
        color_t color = batch_color(batch, i);
        if (__builtin_expect(depth < fade_depths[i], 0)) {
            if (depth <= CAMERA_FADED * fade_depths[i])
                continue;
            color = color_faded(color, look.blend, camera_near_fade(depth, fade_depths[i]));
        }
        const uint64_t slot = batch->birth[i] - slots.first_birth;
        sprite_t *sprite = &slots.sprites[slot];
        __builtin_prefetch(sprite + SLOTS_AHEAD); // past the last slot it does no harm
        *sprite = is_plain ? plain_sprite(&look, batch, i, color) : batch_sprite(batch, (uint32_t)i, color);
        sprite->x = (float)(half_width + placed->x[i]);
        sprite->y = (float)(half_height - placed->y[i]);
        sprite->width = (float)placed->width[i];
        sprite->height = (float)placed->height[i];
        sprite->angle = (float)placed->angle[i];
        sprite->depth = (float)depth;
        slots.shown[slot] = true;
        if (blurs)
            motion_blur_sprite(projector, look.blend, travels[i], slots, slot);
    }
}

CLONED void project_batch(const projector_t *projector, const particle_batch_t *batch, slots_t slots) {
    if (batch->look->settings->facing != FACING_CAMERA) {
        facing_project(projector, batch, slots);
        return;
    }
    placed_t placed;
    place(*projector->view, batch, &placed);
    if (batch->kind && particle_is_aligned(batch->kind))
        align(*projector->view, batch, &placed);
    if (projector->shutter > 0 || batch->look->material)
        fill_slots(projector, batch, &placed, slots, false);
    else
        fill_slots(projector, batch, &placed, slots, true);
}
