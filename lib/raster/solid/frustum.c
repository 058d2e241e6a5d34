#include "raster/solid/frustum.h"

static void set_plane(frustum_t *frustum, size_t plane, vec3_t normal, double offset) {
    frustum->x[plane] = normal.x;
    frustum->y[plane] = normal.y;
    frustum->z[plane] = normal.z;
    frustum->offset[plane] = offset;
}

// Keeps what lands at least `pixels` from the middle of the image in the direction (x, y).
static void set_side(frustum_t *frustum, size_t plane, const camera_view_t *view, double x, double y,
                     double pixels) {
    const double metres = pixels / view->scale;
    set_plane(frustum, plane, (vec3_t){x, y, view->orthographic ? 0 : -metres},
              view->orthographic ? -metres : 0);
}

frustum_t frustum_of(const solid_frame_t *frame, pixel_rect_t rect) {
    const camera_view_t *view = &frame->scene.view;
    frustum_t frustum = {.orthographic = view->orthographic};
    set_side(&frustum, 0, view, 1, 0, rect.left - view->width / 2.0);
    set_side(&frustum, 1, view, -1, 0, view->width / 2.0 - rect.right);
    set_side(&frustum, 2, view, 0, -1, rect.top - view->height / 2.0);
    set_side(&frustum, 3, view, 0, 1, view->height / 2.0 - rect.bottom);
    set_plane(&frustum, 4, (vec3_t){0, 0, 1}, -SOLID_NEAR);
    if (frame->ground)
        set_plane(&frustum, 5, frame->zenith, view->eye.z - frame->ground->position.z);
    return frustum;
}
