#include "particles/view/strip.h"

#include "base/trig.h"
#include "particles/sim/ribbon.h"
#include "particles/view/erosion.h"
#include "particles/view/facing.h"
#include "particles/view/mark.h"

// Joints that crossed would leave a crease. So a ribbon narrows into a tight bend, down to this share of its
// width, and fades out of one that is tighter still.
#define NARROWEST 0.3

// A joint that lies slantwise is longer, so that the ribbon keeps its width there, but by at most this.
#define MAX_MITRE 3.0

// In half widths: the stretch each way over which its heading is taken, and that over which it widens again.
#define HEADING_REACH 1.5
#define WIDENING_LENGTH 5

// Points that are closer than this, in pixels, are taken as one.
#define SHORTEST_SEGMENT 0.02

// A tip that is narrower than this, in pixels, is one segment.
#define ROUND_TIP_WIDTH 8

// The most of a repeated texture that a tip holds, however slow its carrier.
#define TIP_TEXTURE 0.3

// A level of no more rows than a sprite this high has can be sampled where a segment narrows to nothing.
#define NARROWING_HEIGHT 8

typedef struct {
    vec3_t position;
    double width, u;
    color_t color;
    sprite_t sprite; // for its texture and its softness
    // Its place and half its width in the plane in which it turns, which is the image or the ground, and how
    // far along the ribbon that is.
    screen_point_t flat;
    double half, arc;
    screen_point_t heading; // in that plane too
    double room;            // the share of its width in which no joints cross; less near a tighter bend
} ribbon_point_t;

typedef struct {
    const projector_t *projector;
    const scene_t *scene;
    const instance_t *instance;
    const look_settings_t *look;
    double time;
    slots_t slots;
    uint32_t segments, given; // the slots that are filled, and the points so far
    ribbon_point_t last;      // that was given, seen or not
    // The present run of points in front of the camera.
    uint32_t count;
    ribbon_point_t points[RIBBON_MAX_POINTS + 2 * RIBBON_TIP_SEGMENTS];
} strip_builder_t;

static screen_point_t pixel_of(const camera_view_t *view, vec3_t point) {
    const double pixels = view_pixels_a_metre(view, point.z);
    return (screen_point_t){view->width / 2.0 + point.x * pixels, view->height / 2.0 - point.y * pixels};
}

static screen_point_t direction(screen_point_t from, screen_point_t to) {
    const double x = to.x - from.x, y = to.y - from.y, length = sqrt(x * x + y * y);
    return length > 0 ? (screen_point_t){x / length, y / length} : (screen_point_t){1, 0};
}

static double distance(screen_point_t from, screen_point_t to) {
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

// The search starts from the segment at `cursor`, and leaves that at the one that it finds.
static inline screen_point_t point_along(const strip_builder_t *builder, double arc, uint32_t *cursor) {
    const ribbon_point_t *points = builder->points;
    arc = CLAMP(arc, 0, points[builder->count - 1].arc);
    while (points[*cursor].arc > arc)
        --*cursor;
    while (*cursor + 2 < builder->count && points[*cursor + 1].arc <= arc)
        ++*cursor;
    const ribbon_point_t *from = &points[*cursor], *to = from + 1;
    const double share = (arc - from->arc) / (to->arc - from->arc);
    return (screen_point_t){from->flat.x + (to->flat.x - from->flat.x) * share,
                            from->flat.y + (to->flat.y - from->flat.y) * share};
}

// Each is taken over a stretch, so that the joints fan out round a corner.
static void set_headings(strip_builder_t *builder) {
    const double least = 1e-6 * builder->points[builder->count - 1].arc;
    uint32_t cursors[2] = {0};
    for (ribbon_point_t *point = builder->points; point < builder->points + builder->count; point++) {
        const double reach = MAX(HEADING_REACH * point->half, least);
        point->heading = direction(point_along(builder, point->arc - reach, &cursors[0]),
                                   point_along(builder, point->arc + reach, &cursors[1]));
    }
}

// How far from the middle a segment's joints are sure not to cross.
static double room_between(const ribbon_point_t *from, const ribbon_point_t *to) {
    const screen_point_t run = {to->flat.x - from->flat.x, to->flat.y - from->flat.y}, a = from->heading,
                         b = to->heading;
    const double gap = MIN(run.x * a.x + run.y * a.y, run.x * b.x + run.y * b.y),
                 turn = a.x * b.x + a.y * b.y > 0 ? fabs(a.x * b.y - a.y * b.x) : 1;
    return MAX(gap, 0) / MAX(turn, 1e-9);
}

static void limit_room(ribbon_point_t *point, double reach) {
    if (reach < point->room * point->half)
        point->room = reach / point->half;
}

static void widen_from(ribbon_point_t *point, const ribbon_point_t *neighbour) {
    limit_room(point, neighbour->room * point->half + fabs(point->arc - neighbour->arc) / WIDENING_LENGTH);
}

static void ease_bends(strip_builder_t *builder) {
    ribbon_point_t *points = builder->points;
    for (uint32_t i = 1; i < builder->count; i++) {
        const double reach = room_between(&points[i - 1], &points[i]);
        limit_room(&points[i - 1], reach);
        limit_room(&points[i], reach);
        widen_from(&points[i], &points[i - 1]);
    }
    for (uint32_t i = builder->count; i-- > 0;) {
        if (i > 0)
            widen_from(&points[i - 1], &points[i]);
        if (points[i].room >= NARROWEST)
            continue;
        const double left = smoothstep(points[i].room / NARROWEST);
        points[i].color = color_faded(points[i].color, builder->look->blend, left * left * left);
    }
}

// The cosine between a heading and the segment that starts at `from`.
static double alignment(screen_point_t heading, const ribbon_point_t *from) {
    return ((from[1].flat.x - from->flat.x) * heading.x + (from[1].flat.y - from->flat.y) * heading.y) /
           (from[1].arc - from->arc);
}

static double mitre_of(const strip_builder_t *builder, const ribbon_point_t *point) {
    if (builder->look->facing == FACING_UPRIGHT || point == builder->points ||
        point + 1 == builder->points + builder->count)
        return 1;
    return 2 / MAX(alignment(point->heading, point - 1) + alignment(point->heading, point), 2 / MAX_MITRE);
}

static strip_joint_t joint_of(const strip_builder_t *builder, const ribbon_point_t *point) {
    const camera_view_t *view = builder->projector->view;
    const screen_point_t heading = point->heading;
    // It narrows without a corner. The joints may then cross in its outer part, which is faint.
    const double kept =
        mitre_of(builder, point) * MAX(point->room * (1 + point->room * (1 - point->room)), NARROWEST);
    const vec3_t middle = view_point(view, point->position);
    if (builder->look->facing == FACING_CAMERA)
        return (strip_joint_t){
            point->flat, {-heading.y, heading.x}, point->half * kept, {middle.z, middle.z}, .u = point->u};
    // A point of no width still needs a direction.
    const double half = MAX(point->width / 2 * kept, 1e-6);
    const vec3_t side = view_rotate(view, builder->look->facing == FACING_GROUND
                                              ? (vec3_t){heading.y * half, -heading.x * half, 0}
                                              : (vec3_t){0, 0, -half});
    const screen_point_t top = pixel_of(view, vec3_sub(middle, side)),
                         bottom = pixel_of(view, vec3_add(middle, side));
    return (strip_joint_t){{(top.x + bottom.x) / 2, (top.y + bottom.y) / 2},
                           direction(top, bottom),
                           distance(top, bottom) / 2,
                           {middle.z - side.z, middle.z + side.z},
                           .u = point->u};
}

// The sprite takes the most of each channel, and the patch brings that down to what each joint has.
static void set_colors(sprite_t *sprite, patch_t *patch, const ribbon_point_t ends[2],
                       const look_settings_t *look) {
    const blend_t blend = look->blend;
    color_t colors[] = {ends[0].color, ends[1].color};
    for (size_t end = 0; end < 2 && material_erodes(&look->material); end++)
        colors[end] = color_faded(colors[end], blend,
                                  1 - erosion_at(look, sprite_age(&ends[end].sprite), sprite->height).faded);
    const color_t a = colors[0], b = colors[1];
    const double most[] = {MAX(a.r, b.r), MAX(a.g, b.g), MAX(a.b, b.b), MAX(a.a, b.a)};
    sprite->r = (float)most[0], sprite->g = (float)most[1], sprite->b = (float)most[2],
    sprite->a = (float)most[3];
    for (size_t end = 0; end < 2; end++) {
        const color_t color = colors[end];
        const double own[] = {color.r, color.g, color.b, color.a};
        float *tints = patch->strip.tints[end];
        for (size_t channel = 0; channel < 4; channel++)
            tints[channel] = most[channel] > 0 ? (float)(own[channel] / most[channel]) : 0;
        for (size_t channel = 0; channel < 3 && !blend_ignores_alpha(blend); channel++)
            tints[channel] *= tints[3];
    }
}

// A texture that churns, or whose cells loop, goes by the clock. By age, each segment would show another
// cell.
static void set_cell(const strip_builder_t *builder, sprite_t *sprite) {
    const look_settings_t *look = builder->look;
    const effect_t *effect = builder->instance->effect;
    const uint32_t steps = look_steps(look, effect->look.cell_count);
    const bool churns = look->material.churn > 0;
    if (!churns && (look->animation != ANIMATION_LOOP || look->frame_rate == 0))
        return;
    const double period = churns ? effect->settings->ribbon.length / (look->material.churn * ROLLING_LOOPS)
                                 : steps / look->frame_rate;
    const double place = ribbon_cycle_place(builder->scene, builder->instance, builder->time, period);
    const uint32_t step = (uint32_t)(place * steps);
    sprite->phase =
        (uint16_t)(uint32_t)((place + (churns ? random_unit(builder->instance->key, DRAW_CELL) : 0)) *
                             PHASE_ONE);
    if (!churns)
        sprite->texture = (uint16_t)(effect->look.first_cell + look_cell(look, step));
}

static void add_segment(strip_builder_t *builder, const ribbon_point_t ends[2], strip_joint_t joints[2]) {
    const double copy =
        builder->instance->effect->settings->ribbon.repeat ? floor((ends[0].u + ends[1].u) / 2) : 0;
    for (size_t i = 0; i < 2; i++)
        joints[i].u = CLAMP(ends[i].u - copy, 0, 1);
    if (builder->segments == ribbon_points(builder->instance->effect->settings))
        return;
    patch_t *patch = &builder->slots.patches[builder->segments];
    if (!patch_of_strip(patch, builder->projector->view, joints)) {
        if (!keep_for_shadow(patch, builder->look))
            return;
        patch->kind = PATCH_STRIP;
        for (size_t i = 0; i < 2; i++)
            patch->strip.widths[i] = (float)(2 * joints[i].half_width);
    }
    const screen_point_t from = joints[0].middle, to = joints[1].middle;
    const double narrower = MIN(patch->strip.widths[0], patch->strip.widths[1]),
                 wider = MAX(patch->strip.widths[0], patch->strip.widths[1]);
    sprite_t sprite = ends[1].sprite;
    set_cell(builder, &sprite);
    sprite.x = (float)((from.x + to.x) / 2);
    sprite.y = (float)((from.y + to.y) / 2);
    sprite.width = (float)distance(from, to);
    sprite.height = (float)MAX(narrower, MIN(wider, NARROWING_HEIGHT));
    set_colors(&sprite, patch, ends, builder->look);
    sprite.angle = (float)degrees(trig_atan2((float)(from.y - to.y), (float)(to.x - from.x)));
    sprite.depth =
        (float)((joints[0].depths[0] + joints[0].depths[1] + joints[1].depths[0] + joints[1].depths[1]) / 4);
    patch->strip.first_age = ends[0].sprite.age;
    patch->order = sprite.depth;
    patch->softness = sprite.softness;
    if (builder->look->facing == FACING_GROUND)
        facing_lay_flat(builder->projector, builder->look, ends[1].position.z, sprite.depth, builder->slots,
                        builder->segments);
    slots_show_patch(builder->slots, builder->segments++, sprite);
}

// An upright ribbon folds behind itself where it turns back across the image.
static bool ends_at(const strip_builder_t *builder, uint32_t index) {
    const ribbon_point_t *point = &builder->points[index];
    return index == 0 || index + 1 == builder->count ||
           (builder->look->facing == FACING_UPRIGHT &&
            (point[0].flat.x > point[-1].flat.x) != (point[1].flat.x > point[0].flat.x));
}

static void end_run(strip_builder_t *builder) {
    if (builder->count > 1 && builder->look->facing != FACING_UPRIGHT) {
        set_headings(builder);
        ease_bends(builder);
    }
    strip_joint_t joints[2] = {0};
    for (uint32_t i = 0; i < builder->count; i++) {
        joints[0] = joints[1];
        joints[1] = joint_of(builder, &builder->points[i]);
        joints[1].is_end = ends_at(builder, i);
        if (i > 0)
            add_segment(builder, &builder->points[i - 1], joints);
    }
    builder->count = 0;
}

static void extend_run(strip_builder_t *builder, ribbon_point_t point) {
    const projector_t *projector = builder->projector;
    const vec3_t seen = view_point(projector->view, point.position);
    const double pixels = view_pixels_a_metre(projector->view, seen.z);
    const bool flat = builder->look->facing == FACING_GROUND;
    point.color =
        color_faded(point.color, builder->look->blend,
                    camera_near_fade(seen.z, facing_fade_depth(projector, builder->look, point.width)));
    point.flat =
        flat ? (screen_point_t){point.position.x, point.position.y} : pixel_of(projector->view, seen);
    point.half = point.width / 2 * (flat ? 1 : pixels);
    point.arc = 0;
    point.room = 1;
    if (builder->count > 0) {
        const ribbon_point_t *before = &builder->points[builder->count - 1];
        const double step = distance(before->flat, point.flat);
        if (step * (flat ? pixels : 1) < SHORTEST_SEGMENT)
            return;
        point.arc = before->arc + step;
    }
    builder->points[builder->count++] = point;
}

// Above 0 if all of the point's width is in front of the camera.
static double clearance(const strip_builder_t *builder, const ribbon_point_t *point) {
    const double reach = builder->look->facing == FACING_CAMERA ? 0 : point->width / 2;
    const double gone = CAMERA_FADED * facing_fade_depth(builder->projector, builder->look, point->width);
    return view_point(builder->projector->view, point->position).z - reach - MAX(gone, 0.01);
}

// A tip lies in the plane of the ribbon's width. Along the path it would be foreshortened, and look cut off.
static vec3_t tip_direction(const strip_builder_t *builder, vec3_t end, vec3_t inner) {
    const camera_view_t *view = builder->projector->view;
    const vec3_t way = vec3_sub(end, inner), up = {0, 0, 1};
    if (builder->look->facing == FACING_UPRIGHT)
        return vec3_unit(way);
    const bool flat = builder->look->facing == FACING_GROUND;
    const vec3_t normal = flat ? up : view->forward,
                 sight = flat || view->orthographic ? normal : vec3_sub(end, view->eye);
    return vec3_unit(
        vec3_add_scaled(way, sight, -vec3_dot(way, normal) / MAX(vec3_dot(sight, normal), 1e-9)));
}

// An end fades out over half its width, away from `inner`, where it would be cut off square. It is round, and
// a repeated texture runs on into it.
static void add_tip(strip_builder_t *builder, ribbon_point_t end, ribbon_point_t inner, bool is_tail) {
    static const struct {
        double reach, width, fade;
    } steps[RIBBON_TIP_SEGMENTS] = {{0.25, 0.98, 0.88}, {0.65, 0.8, 0.3}, {1, 0.5, 0}};
    const vec3_t way = tip_direction(builder, end.position, inner.position);
    const double pace = (end.u - inner.u) / MAX(vec3_distance(end.position, inner.position), 1e-9),
                 most = builder->instance->effect->settings->ribbon.repeat ? TIP_TEXTURE : 0,
                 run = CLAMP(pace * end.width / 2, -most, most);
    const camera_view_t *view = builder->projector->view;
    const double pixels = end.width * view_pixels_a_metre(view, view_point(view, end.position).z);
    const size_t count = pixels < ROUND_TIP_WIDTH ? 1 : RIBBON_TIP_SEGMENTS;
    for (size_t i = 0; i < count; i++) {
        const size_t step = is_tail ? RIBBON_TIP_SEGMENTS - 1 - i : RIBBON_TIP_SEGMENTS - count + i;
        ribbon_point_t point = end;
        point.position = vec3_add_scaled(end.position, way, steps[step].reach * end.width / 2);
        point.width *= steps[step].width;
        point.color = color_faded(end.color, builder->look->blend, steps[step].fade);
        point.u += run * steps[step].reach;
        if (clearance(builder, &point) > 0)
            extend_run(builder, point);
    }
}

static void add_point(strip_builder_t *builder, const ribbon_point_t *point) {
    const ribbon_point_t *last = &builder->last;
    if (builder->given == 1 && builder->count == 1 && vec3_distance(last->position, point->position) > 0) {
        builder->count = 0;
        add_tip(builder, *last, *point, true);
        extend_run(builder, *last);
    }
    const double ahead = clearance(builder, point),
                 was_ahead = builder->given ? clearance(builder, last) : ahead;
    if ((ahead > 0) != (was_ahead > 0)) {
        const double share = was_ahead / (was_ahead - ahead);
        ribbon_point_t cut = ahead > 0 ? *point : *last;
        cut.position = vec3_lerp(last->position, point->position, share);
        cut.width = last->width + (point->width - last->width) * share;
        cut.u = last->u + (point->u - last->u) * share;
        extend_run(builder, cut);
    }
    if (ahead > 0)
        extend_run(builder, *point);
    else
        end_run(builder);
    builder->last = *point;
    builder->given++;
}

static void add_points(void *context, const particle_batch_t *batch) {
    strip_builder_t *builder = context;
    for (uint32_t i = 0; i < batch->count; i++)
        add_point(builder,
                  &(ribbon_point_t){vectors_get(&batch->position, i), batch->size[i],
                                    ribbon_texture_place(builder->scene, builder->instance, builder->time,
                                                         batch->age[i], batch->life[i]),
                                    batch_color(batch, i), .sprite = batch_sprite(batch, i, (color_t){0})});
}

uint32_t strip_project(const projector_t *projector, const scene_t *scene, const instance_t *instance,
                       double time, slots_t slots) {
    strip_builder_t builder; // its points are too many to clear
    builder.projector = projector;
    builder.scene = scene;
    builder.instance = instance;
    builder.look = instance->effect->look.settings;
    builder.time = time;
    builder.slots = slots;
    builder.segments = builder.given = builder.count = 0;
    ribbon_visit(scene, instance, time, add_points, &builder);
    if (builder.count > 1)
        add_tip(&builder, builder.last, builder.points[builder.count - 2], false);
    end_run(&builder);
    return builder.given;
}
