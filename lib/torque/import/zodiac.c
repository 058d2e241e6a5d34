#include "torque/import/zodiac.h"

#include "torque/import/look.h"
#include "torque/import/mooring.h"
#include "torque/import/motion.h"
#include "torque/import/node.h"
#include "torque/import/round.h"

#include <stdlib.h>

enum { EASE_KEYS = 6 };

#define LARGEST_SIDE 1e4

// In the order of blend_t. No zodiac is premultiplied.
static const char *const zodiac_blends[] = {"normal", "additive", "normal", "subtractive", NULL};
static const char *const face_directions[] = {"up",   "down",  "forward", "front", "backward",
                                              "back", "right", "left",    NULL};
enum { FACES_UP, FACES_DOWN };

// From 0 to 1, at a pace that rises as a cosine until `in`, and falls as one after `out`.
static double zodiac_ease(double at, double in, double out) {
    const double rising = MIN(at, in), falling = MAX(at - out, 0);
    const double gone = (in > 0 ? rising - in / M_PI * sin(M_PI * rising / in) : 0) +
                        2 * CLAMP(at - in, 0, out - in) + falling +
                        (1 - out) / M_PI * sin(M_PI * falling / (1 - out));
    return gone / (1 + out - in);
}

typedef struct {
    double radius, growth, growing, shrinking, life;
} zodiac_size_t;

static double side_at(const zodiac_size_t *size, double age) {
    double side = 2 * (size->radius + size->growth * age);
    if (age < size->growing)
        side *= zodiac_ease(age / size->growing, 0.2, 0.8);
    else if (size->life - age < size->shrinking)
        side *= zodiac_ease((size->life - age) / size->shrinking, 0, 0.9);
    return round_number(CLAMP(side, 0, LARGEST_SIDE), 4);
}

static int by_age(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static number_curve_t size_curve(importer_t *importer, const zodiac_size_t *size) {
    // One that grows backwards is gone when its radius reaches 0.
    double ages[2 * EASE_KEYS + 3] = {0, size->life, size->growth < 0 ? -size->radius / size->growth : 0};
    for (uint32_t i = 0; i < EASE_KEYS; i++) {
        ages[3 + 2 * i] = size->growing * (i + 1) / EASE_KEYS;
        ages[4 + 2 * i] = size->life - size->shrinking * (i + 1) / EASE_KEYS;
    }
    qsort(ages, COUNT_OF(ages), sizeof *ages, by_age);
    number_key_t *keys = ARENA_NEW(importer->arena, number_key_t, COUNT_OF(ages));
    size_t count = 0;
    bool changes = false;
    for (size_t i = 0; i < COUNT_OF(ages); i++) {
        const double age = CLAMP(ages[i], 0, size->life), at = round_number(age / size->life, 4);
        if (count > 0 && at == keys[count - 1].at)
            continue;
        keys[count] = (number_key_t){.at = at, .value = side_at(size, age)};
        changes |= keys[count++].value != keys[0].value;
    }
    return (number_curve_t){keys, changes ? count : 1};
}

// A zodiac turns clockwise.
static range_t glow_angle(double clockwise) {
    const double angle = round_number(remainder(-clockwise, 360), 3);
    return (range_t){angle, angle};
}

static facing_t read_facing(importer_t *importer, datablock_t block, look_settings_t *look) {
    if (datablock_kind(block) == CLASS_ZODIAC)
        return FACING_GROUND;
    const uint32_t direction = datablock_choice(block, "faceDir", face_directions, FACES_UP);
    look->mirror = direction == FACES_DOWN;
    if (direction <= FACES_DOWN)
        return FACING_GROUND;
    script_warn(importer->script, datablock_place(block, "faceDir"),
                "\"%.60s\" stands upright in the preset, and turns to face the camera", block.object->name);
    return FACING_UPRIGHT;
}

// What is left when the zodiac ends stays as it was, and then takes the wrapper's fade.
static void add_residue(importer_t *importer, const node_t *zodiac, double seconds) {
    const cue_t *cue = zodiac->cue;
    const look_settings_t *last = &zodiac->settings.glow;
    node_t *node = node_create(importer, EFFECT_GLOW, cue);
    look_settings_t *look = &node->settings.glow;
    node->start = zodiac->end;
    node->end = cue->end + seconds;
    *look = *last;
    number_key_t *size = ARENA_NEW(importer->arena, number_key_t, 1);
    size->value = last->size.items[last->size.count - 1].value;
    color_key_t *color = ARENA_NEW(importer->arena, color_key_t, 1);
    color->value = last->color.items[last->color.count - 1].value;
    look->size = (number_curve_t){size, 1};
    look->color = (color_curve_t){color, 1};
    look->angle = glow_angle(-last->angle.low - last->spin.low * (zodiac->end - zodiac->start));
    look->spin = (range_t){0, 0};
    node->settings.position = round_vector(cue_shown_at(importer, cue, zodiac->end, SIZE_MAX).position, 4);
    node->settings.fade_out = round_number(cue->fade_out, 4);
    node->settings.has_fade_out = node->settings.fade_out > 0;
    node_adopt(importer, &importer->top, node);
}

void convert_zodiac(importer_t *importer, const cue_t *cue) {
    const datablock_t block = cue->effect;
    const bool wrapped = cue->wrapper.object != NULL;
    const double residue = wrapped ? datablock_number(cue->wrapper, "residueLifetime") : 0;
    const bool remains =
        residue > 0 && datablock_kind(block) == CLASS_ZODIAC && cue->end - cue->fade_out > cue->start;
    node_t *node = node_create(importer, EFFECT_GLOW, cue);
    look_settings_t *look = &node->settings.glow;
    node->end -= remains ? cue->fade_out : 0;
    node->settings.fade_in = round_number(cue->fade_in, 4);
    node->settings.fade_out = remains ? 0 : round_number(cue->fade_out, 4);
    node->settings.has_fade_out = node->settings.fade_out > 0;

    importer->has_zodiacs = true;
    datablock_warn_of_unsupported(block);
    look->blend = (blend_t)datablock_choice(block, "blend", zodiac_blends, BLEND_ALPHA);
    sprite_read_billboard(importer, block, look);
    look->color = import_glow_color(importer, cue, look->blend);
    look->facing = read_facing(importer, block, look);
    const double scale = wrapped ? datablock_number(cue->wrapper, "scaleFactor") : 1;
    const zodiac_size_t size = {datablock_number(block, "radius") * scale,
                                datablock_number(block, "growthRate"), datablock_number(block, "growInTime"),
                                datablock_number(block, "shrinkOutTime"), MAX(node->end - node->start, 1e-6)};
    look->size = size_curve(importer, &size);
    const vec3_t ahead = cue_shown_at(importer, cue, cue->start, SIZE_MAX).rotation.y;
    look->angle = glow_angle(datablock_number(block, "startAngle") + degrees(atan2(ahead.x, ahead.y)));
    const double spin = -datablock_number(block, "rotationRate");
    look->spin = round_range(spin, spin);

    const mount_t mount = cue_mount(importer, cue, (vec3_t){0});
    node->settings.position = round_vector(mount.transform.position, 4);
    node_adopt(importer, mount.parent, node);
    if (remains)
        add_residue(importer, node, residue);
}
