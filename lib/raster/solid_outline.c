#include "raster/solid_outline.h"

typedef struct {
    size_t count;
    vec3_t corners[OUTLINE_MOST_CORNERS];
} polygon_t;

// Keeps the part where p . normal + offset is not below 0.
static void cut(polygon_t *polygon, vec3_t normal, double offset) {
    double distances[OUTLINE_MOST_CORNERS];
    size_t outside = 0;
    for (size_t i = 0; i < polygon->count; i++) {
        distances[i] = vec3_dot(polygon->corners[i], normal) + offset;
        outside += distances[i] < 0;
    }
    if (outside == 0)
        return;
    vec3_t kept[2 * OUTLINE_MOST_CORNERS];
    size_t count = 0;
    for (size_t from = polygon->count - 1, to = 0; to < polygon->count; from = to++) {
        if ((distances[from] < 0) != (distances[to] < 0))
            kept[count++] = vec3_lerp(polygon->corners[from], polygon->corners[to],
                                      distances[from] / (distances[from] - distances[to]));
        if (distances[to] >= 0)
            kept[count++] = polygon->corners[to];
    }
    // Rounding can make a sliver cross the plane more than twice.
    polygon->count = MIN(count, OUTLINE_MOST_CORNERS);
    memcpy(polygon->corners, kept, polygon->count * sizeof kept[0]);
}

// Keeps what lands at least `pixels` from the middle of the image in the direction (x, y).
static void cut_at_pixel(const solid_view_t *view, polygon_t *polygon, double x, double y, double pixels) {
    const double metres = pixels / view->scale;
    cut(polygon, (vec3_t){x, y, view->orthographic ? 0 : -metres}, view->orthographic ? -metres : 0);
}

bool outline_face(const solid_frame_t *frame, const face_t *face, pixel_rect_t rect, outline_t *outline) {
    const solid_view_t *view = &frame->scene.view;
    if ((view->orthographic ? face->normal.z : vec3_dot(face->normal, face->centre)) > -1e-9)
        return false;
    polygon_t polygon;
    polygon.count = face->corner_count;
    memcpy(polygon.corners, face->corners, polygon.count * sizeof face->corners[0]);
    const double left = rect.left - view->width / 2.0, top = view->height / 2.0 - rect.top;
    const double width = rect.right - rect.left, height = rect.bottom - rect.top;
    cut_at_pixel(view, &polygon, 1, 0, left);
    cut_at_pixel(view, &polygon, -1, 0, -left - width);
    cut_at_pixel(view, &polygon, 0, -1, -top);
    cut_at_pixel(view, &polygon, 0, 1, top - height);
    cut(&polygon, (vec3_t){0, 0, 1}, -SOLID_NEAR);
    if (frame->ground)
        cut(&polygon, frame->zenith, view->eye.z - frame->ground->position.z);
    if (polygon.count < 3)
        return false;

    float x[OUTLINE_MOST_CORNERS], y[OUTLINE_MOST_CORNERS], highest = (float)height, lowest = 0;
    outline->nearest = outline->farthest = (float)polygon.corners[0].z;
    for (size_t i = 0; i < polygon.count; i++) {
        const vec3_t corner = polygon.corners[i];
        const double scale = 1 / pixel_span(view, corner.z);
        x[i] = (float)CLAMP(corner.x * scale - left, 0, width);
        y[i] = (float)CLAMP(top - corner.y * scale, 0, height);
        highest = MIN(highest, y[i]);
        lowest = MAX(lowest, y[i]);
        outline->nearest = MIN(outline->nearest, (float)corner.z);
        outline->farthest = MAX(outline->farthest, (float)corner.z);
    }
    outline->first_row = (int32_t)highest;
    outline->end_row = MIN((int32_t)lowest + 1, (int32_t)height);
    outline->side_count = 0;
    for (size_t from = polygon.count - 1, to = 0; to < polygon.count; from = to++) {
        const size_t upper = y[from] < y[to] ? from : to, lower = from + to - upper;
        if (y[lower] - y[upper] > 1e-6F)
            outline->sides[outline->side_count++] =
                (outline_side_t){y[upper], y[lower], x[upper], (x[lower] - x[upper]) / (y[lower] - y[upper])};
    }
    return true;
}

int32_t outline_row(const outline_t *outline, int32_t row, int32_t *first, float *cover) {
    // A line that misses the face is left with its ends the wrong way round.
    float lefts[OUTLINE_LINES], rights[OUTLINE_LINES], lines[OUTLINE_LINES];
    for (int32_t i = 0; i < OUTLINE_LINES; i++) {
        lefts[i] = SOLID_TILE_WIDTH;
        rights[i] = 0;
        lines[i] = (float)row + ((float)i + 0.5F) / OUTLINE_LINES;
    }
    for (size_t s = 0; s < outline->side_count; s++) {
        const outline_side_t side = outline->sides[s];
        if (side.bottom < lines[0] || side.top > lines[OUTLINE_LINES - 1])
            continue;
        for (int32_t i = 0; i < OUTLINE_LINES; i++) {
            const float x = side.x + (lines[i] - side.top) * side.slope;
            const bool crosses = (lines[i] >= side.top) & (lines[i] < side.bottom);
            const float left = crosses ? x : SOLID_TILE_WIDTH, right = crosses ? x : 0;
            lefts[i] = MIN(lefts[i], left);
            rights[i] = MAX(rights[i], right);
        }
    }
    float outer_left = lefts[0], inner_left = lefts[0], outer_right = rights[0], inner_right = rights[0];
    for (int32_t i = 1; i < OUTLINE_LINES; i++) {
        outer_left = MIN(outer_left, lefts[i]);
        inner_left = MAX(inner_left, lefts[i]);
        outer_right = MAX(outer_right, rights[i]);
        inner_right = MIN(inner_right, rights[i]);
    }
    if (outer_left >= outer_right)
        return 0;
    *first = (int32_t)outer_left;
    // Rounding may carry a side a hair past the rectangle.
    const int32_t count = (int32_t)(outer_right + 0.999F) - *first;
    for (int32_t i = 0; i < count; i++) {
        const float x = (float)(*first + i);
        cover[i] = 1;
        if (x >= inner_left && x + 1 <= inner_right)
            continue;
        float shares[OUTLINE_LINES / 2];
        for (int32_t line = 0; line < OUTLINE_LINES / 2; line++)
            shares[line] = saturate(saturate(rights[line] - x) - saturate(lefts[line] - x)) +
                           saturate(saturate(rights[line + 4] - x) - saturate(lefts[line + 4] - x));
        cover[i] = (shares[0] + shares[1] + shares[2] + shares[3]) / OUTLINE_LINES;
    }
    return count;
}
