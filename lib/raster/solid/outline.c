#include "raster/solid/outline.h"

#include "base/clones.h"

// Each cut may add a corner.
enum { MAX_CORNERS = SOLID_MAX_SIDES + FRUSTUM_PLANES };

typedef struct {
    size_t count;
    vec3_t corners[MAX_CORNERS];
} face_polygon_t;

// Keeps the part inside a plane.
static void cut(face_polygon_t *polygon, const frustum_t *frustum, size_t plane) {
    double distances[MAX_CORNERS];
    size_t outside = 0;
    for (size_t i = 0; i < polygon->count; i++) {
        distances[i] = frustum_distance(frustum, plane, polygon->corners[i]);
        outside += distances[i] < 0;
    }
    if (outside == 0)
        return;
    vec3_t kept[2 * MAX_CORNERS];
    size_t count = 0;
    for (size_t from = polygon->count - 1, to = 0; to < polygon->count; from = to++) {
        if ((distances[from] < 0) != (distances[to] < 0))
            kept[count++] = vec3_lerp(polygon->corners[from], polygon->corners[to],
                                      distances[from] / (distances[from] - distances[to]));
        if (distances[to] >= 0)
            kept[count++] = polygon->corners[to];
    }
    // Rounding can make a sliver cross the plane more than twice.
    polygon->count = MIN(count, MAX_CORNERS);
    for (size_t i = 0; i < polygon->count; i++)
        polygon->corners[i] = kept[i];
}

// Of a side that runs from `left` to `right` within a row, the share that lies left of x, summed up to x.
static inline float swept(float left, float right, float x) {
    const float inside = CLAMP(x, left, right) - left;
    return inside * inside / (2 * (right - left)) + MAX(x - right, 0);
}

static inline void cross_row(outline_t *outline, int32_t row, float left, float right, float rise,
                             int32_t width) {
    const int32_t first = MIN((int32_t)left, width - 1), last = MIN((int32_t)right, width - 1);
    outline->first[row] = MIN(outline->first[row], first);
    outline->end[row] = MAX(outline->end[row], last + 1);
    float *changes = outline->changes[row];
    if (first == last) {
        const float beyond = rise * ((left + right) / 2 - (float)first);
        changes[first] += rise - beyond;
        changes[first + 1] += beyond;
        return;
    }
    float area = 0, cover = 0;
    for (int32_t x = first; x <= last + 1; x++) {
        const float next_area = swept(left, right, (float)x + 1);
        changes[x] += rise * (next_area - area - cover);
        cover = next_area - area;
        area = next_area;
    }
}

typedef struct {
    float x, y;
} pixel_point_t;

static void add_side(outline_t *outline, pixel_point_t from, pixel_point_t to, int32_t width) {
    const pixel_point_t upper = from.y < to.y ? from : to, lower = from.y < to.y ? to : from;
    if (lower.y - upper.y < 1e-5F)
        return;
    const float sign = from.y < to.y ? 1 : -1, slope = (lower.x - upper.x) / (lower.y - upper.y);
    pixel_point_t entry = upper;
    for (int32_t row = (int32_t)upper.y; (float)row < lower.y; row++) {
        const float y = MIN((float)row + 1, lower.y), x = upper.x + (y - upper.y) * slope;
        cross_row(outline, row, MIN(entry.x, x), MAX(entry.x, x), sign * (y - entry.y), width);
        entry = (pixel_point_t){x, y};
    }
}

CLONED bool outline_face(const solid_frame_t *frame, const face_t *face, pixel_rect_t rect,
                         const frustum_t *frustum, outline_t *outline) {
    const camera_view_t *view = &frame->scene.view;
    face_polygon_t polygon;
    polygon.count = face->corner_count;
    memcpy(polygon.corners, face->corners, polygon.count * sizeof face->corners[0]);
    const double left = rect.left - view->width / 2.0, top = view->height / 2.0 - rect.top;
    const double width = rect.right - rect.left, height = rect.bottom - rect.top;
    for (uint32_t planes = face->crossed; planes; planes &= planes - 1)
        cut(&polygon, frustum, (size_t)__builtin_ctz(planes));
    if (polygon.count < 3)
        return false;

    pixel_point_t points[MAX_CORNERS];
    float highest = (float)height, lowest = 0;
    outline->nearest = outline->farthest = (float)polygon.corners[0].z;
    for (size_t i = 0; i < polygon.count; i++) {
        const vec3_t corner = polygon.corners[i];
        const double scale = 1 / pixel_span(view, corner.z);
        const pixel_point_t point = points[i] = (pixel_point_t){
            (float)CLAMP(corner.x * scale - left, 0, width), (float)CLAMP(top - corner.y * scale, 0, height)};
        highest = MIN(highest, point.y);
        lowest = MAX(lowest, point.y);
        outline->nearest = MIN(outline->nearest, (float)corner.z);
        outline->farthest = MAX(outline->farthest, (float)corner.z);
    }
    outline->first_row = (int32_t)highest;
    outline->end_row = MIN((int32_t)lowest + 1, (int32_t)height);
    for (int32_t row = outline->first_row; row < outline->end_row; row++) {
        outline->first[row] = SOLID_TILE_WIDTH;
        outline->end[row] = 0;
    }
    memset(outline->changes + outline->first_row, 0,
           sizeof outline->changes[0] * (outline->end_row - outline->first_row));
    for (size_t from = polygon.count - 1, to = 0; to < polygon.count; from = to++)
        add_side(outline, points[from], points[to], (int32_t)width);
    return true;
}
