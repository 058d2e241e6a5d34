#include "particles/view/facing.h"

#include "particles/view/motion_blur.h"

// All in metres. What lies flat within MARK_HEIGHT of the ground is a mark on it.
#define MARK_HEIGHT 0.25
#define FLAT_SOFTNESS 0.01
#define FLAT_FADE_DEPTH 0.1

double facing_fade_depth(const projector_t *projector, const look_settings_t *look, double size) {
    // A camera may stand on a mark without seeing a hole in it.
    return camera_fade_depth(projector->camera, look->facing == FACING_GROUND ? FLAT_FADE_DEPTH : size);
}

void facing_lay_flat(patch_t *patch, const projector_t *projector, const look_settings_t *look, double height,
                     double farthest) {
    patch_lay_on_surfaces(patch, (float)(look->has_softness ? look->softness : FLAT_SOFTNESS));
    // By its far edge, it is behind all that stands on it.
    patch->order = height <= projector->ground + MARK_HEIGHT ? ORDER_OF_MARKS : (float)farthest;
}

// `axes` are the texture's right and top at angle 0, in the world.
static plane_desc_t plane_of(const projector_t *projector, const particle_batch_t *batch, uint32_t i,
                             const vec3_t axes[2]) {
    const look_settings_t *look = batch->look->settings;
    double angle = radians(batch->angle[i] - 360 * round(batch->angle[i] / 360)), width = batch->size[i],
           height = width * look->aspect;
    if (batch->kind && particle_is_aligned(batch->kind)) {
        const vec3_t along =
            vectors_get(batch->kind->align_to == ALIGN_TO_LAUNCH ? &batch->launch : &batch->velocity, i);
        const double right = vec3_dot(along, axes[0]), up = vec3_dot(along, axes[1]),
                     speed = hypot(right, up);
        const streak_t stretch = particle_streak(batch->kind);
        angle = atan2(up, right) + radians(batch->kind->align_angle);
        width += speed * stretch.width;
        height += speed * stretch.height;
    }
    const double cosine = cosf((float)angle), sine = sinf((float)angle),
                 fade = facing_fade_depth(projector, look, batch->size[i]);
    const camera_view_t *view = projector->view;
    return (plane_desc_t){
        view_point(view, vectors_get(&batch->position, i)),
        view_rotate(view, vec3_add_scaled(vec3_scale(axes[0], width * cosine), axes[1], width * sine)),
        view_rotate(view, vec3_add_scaled(vec3_scale(axes[0], height * sine), axes[1], -height * cosine)),
        {CAMERA_FADED * fade, fade}};
}

void facing_project(const projector_t *projector, const particle_batch_t *batch, slots_t slots) {
    const look_settings_t *look = batch->look->settings;
    const camera_view_t *view = projector->view;
    const bool flat = look->facing == FACING_GROUND;
    const vec3_t axes[] = {flat ? (vec3_t){1, 0, 0} : view->right, {0, flat, !flat}};
    for (uint32_t i = 0; i < batch->count; i++) {
        if (batch->size[i] <= 0)
            continue;
        plane_desc_t plane = plane_of(projector, batch, i, axes);
        const double spread = projector->shutter > 0 ? motion_blur_plane(projector, batch, i, &plane) : 1;
        const uint64_t slot = batch->birth[i] - slots.first_birth;
        patch_t *patch = &slots.patches[slot];
        if (!patch_of_plane(patch, view, &plane))
            continue;
        const double depth = MAX(plane.centre.z, plane.fade[0]), pixels = view_pixels_a_metre(view, depth);
        sprite_t sprite = batch_sprite(batch, i, color_faded(batch_color(batch, i), look->blend, 1 / spread));
        sprite.x = (float)(view->width / 2.0 + plane.centre.x * pixels);
        sprite.y = (float)(view->height / 2.0 - plane.centre.y * pixels);
        sprite.width = (float)(vec3_length(plane.across) * pixels);
        sprite.height = (float)(vec3_length(plane.down) * pixels);
        sprite.angle = (float)degrees(atan2f((float)plane.across.y, (float)plane.across.x));
        patch->order = sprite.depth = (float)depth;
        patch->softness = sprite.softness;
        if (flat)
            facing_lay_flat(patch, projector, look, batch->position.z[i],
                            plane.centre.z + (fabs(plane.across.z) + fabs(plane.down.z)) / 2);
        slots_show_patch(slots, slot, sprite);
    }
}
