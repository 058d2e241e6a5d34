#include "particles/view/facing.h"

#include "base/trig.h"
#include "particles/view/motion_blur.h"
#include "particles/view/rectangle.h"

// All in metres. What lies flat within MARK_HEIGHT of the ground is a mark on it.
#define MARK_HEIGHT 0.25
#define FLAT_SOFTNESS 0.01
#define FLAT_FADE_DEPTH 0.1

enum { MAX_EXACT_PLANES = 32 };

// All in pixels. In a crowd, a plane is drawn as a plain sprite if perspective moves its corners less than
// UNSEEN_PERSPECTIVE, it is no deeper than MAX_RECTANGLE_DEPTH, and it is a rectangle or too thin to show how
// its texture is turned.
#define UNSEEN_PERSPECTIVE 0.5
#define MAX_RECTANGLE_DEPTH 48
#define THIN_SIDE 5

bool facing_is_crowd(const instance_t *instance) {
    double planes = instance->burst;
    if (instance->births > 0)
        planes += MIN((double)instance->births, ceil(instance->effect->longest / instance->interval));
    for (const instance_t *copy = instance; copy; copy = copy->carrier)
        planes *= copy->copies;
    return planes > MAX_EXACT_PLANES;
}

double facing_fade_depth(const projector_t *projector, const look_settings_t *look, double size) {
    // A camera may stand on a mark without seeing a hole in it.
    return camera_fade_depth(projector->camera, look->facing == FACING_GROUND ? FLAT_FADE_DEPTH : size);
}

static float flat_softness(const look_settings_t *look) {
    return (float)(look->has_softness ? look->softness : FLAT_SOFTNESS);
}

static bool is_mark(const projector_t *projector, double height) {
    return height <= projector->ground + MARK_HEIGHT;
}

void facing_lay_flat(const projector_t *projector, const look_settings_t *look, double height,
                     double farthest, slots_t slots, uint64_t slot) {
    patch_lay_on_surfaces(&slots.patches[slot], flat_softness(look));
    slots.marks[slot] = is_mark(projector, height);
    // By its far edge, it is behind all that stands on it.
    slots.patches[slot].order = slots.marks[slot] ? ORDER_OF_MARKS : (float)farthest;
}

// `axes` are the texture's right and top at angle 0, in the world.
static plane_desc_t plane_of(const projector_t *projector, const particle_batch_t *batch, uint32_t i,
                             const vec3_t axes[2]) {
    const look_settings_t *look = batch->look->settings;
    double angle = radians(batch->angle[i] - 360.0 * (int32_t)(batch->angle[i] * (1.0 / 360))),
           width = batch->size[i], height = width * look->aspect;
    if (batch->kind && particle_is_aligned(batch->kind)) {
        const vec3_t along =
            vectors_get(batch->kind->align_to == ALIGN_TO_LAUNCH ? &batch->launch : &batch->velocity, i);
        const double right = vec3_dot(along, axes[0]), up = vec3_dot(along, axes[1]),
                     speed = sqrt(right * right + up * up);
        const streak_t stretch = particle_streak(batch->kind);
        angle = trig_atan2((float)up, (float)right) + radians(batch->kind->align_angle);
        width += speed * stretch.width;
        height += speed * stretch.height;
    }
    const double cosine = trig_cos((float)angle), sine = trig_sin((float)angle),
                 fade = facing_fade_depth(projector, look, batch->size[i]);
    const camera_view_t *view = projector->view;
    return (plane_desc_t){
        view_point(view, vectors_get(&batch->position, i)),
        view_rotate(view, vec3_add_scaled(vec3_scale(axes[0], width * cosine), axes[1], width * sine)),
        view_rotate(view, vec3_add_scaled(vec3_scale(axes[0], height * sine), axes[1], -height * cosine)),
        {CAMERA_FADED * fade, fade}};
}

// Half the depth that it spans.
static double reach_of(const plane_desc_t *plane) {
    return (fabs(plane->across.z) + fabs(plane->down.z)) / 2;
}

// Its shape in the image, if all of it were seen as its centre is.
static parallelogram_t shape_of(const camera_view_t *view, const plane_desc_t *plane, double pixels) {
    const vec3_t ray = vec3_scale(plane->centre, view->orthographic ? 0 : pixels / view->scale);
    const vec3_t across = plane->across, down = plane->down;
    return (parallelogram_t){
        {(across.x - ray.x * across.z) * pixels, (across.y - ray.y * across.z) * pixels, 0},
        {(down.x - ray.x * down.z) * pixels, (down.y - ray.y * down.z) * pixels, 0}};
}

static bool passes_for_rectangle(const camera_view_t *view, const plane_desc_t *plane, parallelogram_t shape,
                                 double pixels) {
    const double reach = reach_of(plane), area = parallelogram_area(shape),
                 length = sqrt(vec3_dot(shape.across, shape.across) + vec3_dot(shape.down, shape.down));
    return plane->centre.z - reach > plane->fade[1] && 2 * reach * pixels <= MAX_RECTANGLE_DEPTH &&
           (view->orthographic || length / 2 * reach <= UNSEEN_PERSPECTIVE * plane->centre.z) &&
           (area <= THIN_SIDE * length || rectangle_is_exact(shape));
}

// A plain sprite has one depth. A flat one takes that of its plane a pixel past its near edge, so that it
// shows in full on a surface.
static double depth_on_surface(const plane_desc_t *plane, parallelogram_t shape, double pixels) {
    const double rows = fabs(shape.across.y) + fabs(shape.down.y), reach = reach_of(plane);
    const double lift = MIN(reach * (M_SQRT2 + 2 / MAX(rows, 1e-9)), MAX_RECTANGLE_DEPTH / pixels);
    return (plane->centre.z - lift) * (1 - SURFACE_LIFT);
}

static bool is_in_view(const camera_view_t *view, const sprite_t *sprite) {
    const double reach = M_SQRT1_2 * MAX(sprite->width, sprite->height) + 1;
    return fabs(sprite->x - view->width / 2.0) <= view->width / 2.0 + reach &&
           fabs(sprite->y - view->height / 2.0) <= view->height / 2.0 + reach;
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
        color_t color = batch_color(batch, i);
        if (projector->shutter > 0)
            color = color_faded(color, look->blend, 1 / motion_blur_plane(projector, batch, i, &plane));
        const uint64_t slot = batch->birth[i] - slots.first_birth;
        const double depth = MAX(plane.centre.z, plane.fade[0]), pixels = view_pixels_a_metre(view, depth);
        sprite_t sprite = batch_sprite(batch, i, color);
        sprite.x = (float)(view->width / 2.0 + plane.centre.x * pixels);
        sprite.y = (float)(view->height / 2.0 - plane.centre.y * pixels);
        sprite.depth = (float)depth;
        const parallelogram_t shape = shape_of(view, &plane, pixels);
        if (projector->is_crowd && passes_for_rectangle(view, &plane, shape, pixels)) {
            rectangle_fit(&sprite, shape);
            if (flat) {
                sprite.softness = flat_softness(look);
                sprite.depth =
                    (float)MAX(depth_on_surface(&plane, shape, pixels) - sprite.softness, plane.fade[0]);
                slots.marks[slot] = is_mark(projector, batch->position.z[i]);
            }
            slots.sprites[slot] = sprite;
            slots.shown[slot] = look->material.lit || is_in_view(view, &sprite);
            continue;
        }
        patch_t *patch = &slots.patches[slot];
        if (!patch_of_plane(patch, view, &plane) &&
            (plane.centre.z <= plane.fade[0] || !keep_for_shadow(patch, look)))
            continue;
        sprite.width = (float)(vec3_length(plane.across) * pixels);
        sprite.height = (float)(vec3_length(plane.down) * pixels);
        sprite.angle = (float)degrees(trig_atan2((float)plane.across.y, (float)plane.across.x));
        patch->order = sprite.depth;
        patch->softness = sprite.softness;
        patch->plane.is_sparse = projector->is_crowd;
        if (flat)
            facing_lay_flat(projector, look, batch->position.z[i], plane.centre.z + reach_of(&plane), slots,
                            slot);
        slots_show_patch(slots, slot, sprite);
    }
}
