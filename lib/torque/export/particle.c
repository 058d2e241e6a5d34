#include "torque/export/particle.h"

#include "particles/sim/appearance.h"
#include "torque/export/limitation.h"
#include "torque/export/pool.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FRAMES_LISTED = 4096 };

// Sizes travel in steps of under a millimetre, which is too coarse below this.
#define MIN_SIZE 0.1
#define TOLERATED_KEY_ERROR 0.15

typedef struct {
    exporter_t *exporter;
    const variant_set_t *set;
    const sprite_variant_t *variant;
    bool attached;
    block_builder_t block;
} particle_writer_t;

static void note(const particle_writer_t *writer, bool applies, const char *key, const char *text) {
    const sprite_type_t *type = writer->set->type;
    limitation_note(writer->exporter, applies,
                    type->tone.kind ? &type->tone.kind->origin : &type->user->effect->settings->origin, key,
                    text);
}

// The engine slows a particle at the start of each frame, which is as if its drag were higher.
static double engine_drag(const particle_settings_t *kind) {
    return fmin(particle_mean_drag(kind) / (1 + particle_mean_drag(kind) * PARTICLE_FRAME_SECONDS),
                ENGINE_MAX_DRAG);
}

double particle_speed_factor(const particle_settings_t *kind) {
    const double drag = engine_drag(kind);
    return drag < ENGINE_MAX_DRAG ? 1 : drag / particle_mean_drag(kind) / (1 - drag * PARTICLE_FRAME_SECONDS);
}

static void add_motion(particle_writer_t *writer, const particle_settings_t *kind) {
    block_builder_t *block = &writer->block;
    // With less drag, forces are weakened to keep the speed that they lead to.
    const double drag = engine_drag(kind), force = drag > 0 ? drag / particle_mean_drag(kind) : 1;
    block_optional(block, "gravityCoefficient",
                   CLAMP(kind->gravity * force, -ENGINE_MAX_GRAVITY, ENGINE_MAX_GRAVITY));
    block_optional(block, "dragCoefficient", drag);
    block_optional(block, "constantAcceleration", kind->acceleration * force / particle_speed_factor(kind));
    note(writer, fabs(kind->gravity * force) > ENGINE_MAX_GRAVITY, "gravity",
         "Torque3D limits gravity to 10 times g");
    note(writer, particle_mean_drag(kind) > 2 * ENGINE_MAX_DRAG, "drag",
         "Torque3D limits drag to 5, so these particles take longer to go as far");
}

static void add_life(particle_writer_t *writer) {
    const varied_t life = engine_varied(writer->variant->life);
    const double life_ms = fmax(round(life.mean * 1000), 1);
    block_number(&writer->block, "lifetimeMS", life_ms);
    block_optional(&writer->block, "lifetimeVarianceMS", fmin(round(life.variance * 1000), life_ms - 1));
    if (writer->attached)
        block_code(&writer->block, "constrainPos", "true");
}

static void add_spin(block_builder_t *block, range_t spin, bool either_way) {
    const double fastest = fmax(fabs(spin.low), fabs(spin.high));
    if (fastest == 0)
        return;
    // Clients get the two limits as whole numbers.
    const double unit = fastest > ENGINE_MAX_SPIN ? ceil(fastest / ENGINE_MAX_SPIN) : fastest < 10 ? 0.01 : 1;
    block_number(block, "spinSpeed", unit);
    block_number(block, "spinRandomMin", round(spin.low / unit));
    block_number(block, "spinRandomMax", round(spin.high / unit));
    if (either_way)
        block_code(block, "randomizeSpinDir", "true");
}

// Takes the size from the samples before `hidden`, and adds two to make the step steep.
static size_t hide_birth(particle_key_t *samples, size_t count, double hidden) {
    const double step = fmin(ceil(hidden * KEY_STEPS), KEY_STEPS / 2.0 - 0.5), at = step / KEY_STEPS,
                 next = (step + 1) / KEY_STEPS;
    particle_key_t edges[2];
    size_t after = 1;
    for (size_t i = 0; i < 2; i++) {
        const double edge = i == 0 ? at : next;
        while (samples[after].at <= edge + 1e-9)
            after++;
        edges[i] = keys_at(&(particle_keys_t){{samples[after - 1], samples[after]}, .count = 2}, edge);
    }
    memmove(&samples[3], &samples[after], (count - after) * sizeof *samples);
    samples[1] = edges[0];
    samples[2] = edges[1];
    samples[0].size = samples[1].size = 0;
    return 3 + count - after;
}

static particle_keys_t choose_keys(const particle_writer_t *writer) {
    const tone_t *tone = &writer->set->type->tone;
    particle_key_t samples[KEY_STEPS + 1];
    size_t count = tone_sample(tone, samples);
    for (size_t i = 0; i < count; i++)
        samples[i].size = variant_side(writer->set, writer->variant, samples[i].at, samples[i].size);
    if (writer->attached)
        count = hide_birth(samples, count, PARTICLE_HIDDEN_SECONDS / fmax(writer->variant->life.low, 1e-3));
    const particle_keys_t keys = keys_choose(samples, count, style_multiplies_alpha(tone->style));
    const look_settings_t *look = tone->look->settings;
    note(writer, keys.error > TOLERATED_KEY_ERROR && look->size.count + look->color.count > ENGINE_MAX_KEYS,
         NULL, "Torque3D has 8 keys for size and color together, so those that matter least are left out");
    return keys;
}

static double rounded(double value, double steps) {
    return round(round(value * steps) / steps * 10000) / 10000;
}

// Returns the sizeBias that goes with them.
static double add_keys(particle_writer_t *writer, const particle_keys_t *keys) {
    block_builder_t *block = &writer->block;
    double largest = 0;
    for (size_t i = 0; i < keys->count; i++)
        largest = fmax(largest, keys->items[i].size);
    const double bias = largest > ENGINE_MAX_SIZE           ? largest / ENGINE_MAX_SIZE
                        : largest > 0 && largest < MIN_SIZE ? largest
                                                            : 1;
    for (size_t i = 0; i < keys->count; i++) {
        const particle_key_t *key = &keys->items[i];
        double color[4];
        for (size_t channel = 0; channel < 4; channel++)
            color[channel] = rounded(key->color[channel], KEY_COLOR_STEPS);
        block_number(block, block_item(block, "times", i), rounded(key->at, KEY_STEPS));
        block_number(block, block_item(block, "sizes", i), rounded(key->size / bias, 1000));
        block_numbers(block, block_item(block, "colors", i), color, 4);
    }
    return bias;
}

// A flipbook of `steps` frames that shows `pace` of them a second, at the engine's whole `rate`.
typedef struct {
    uint32_t steps;
    double pace, rate, entries;
} flipbook_t;

static int32_t tile_at(const particle_writer_t *writer, const flipbook_t *book, uint32_t entry) {
    const look_settings_t *look = writer->set->type->tone.look->settings;
    const uint32_t step = (uint32_t)fmin((entry + 0.5) * book->pace / book->rate, book->steps - 1);
    return (int32_t)(writer->set->animated ? look_cell(look, step) : step);
}

// Runs of neighbouring tiles are written as ranges. NULL if the list is too long for the engine.
static const char *list_frames(const particle_writer_t *writer, const flipbook_t *book) {
    buffer_t list = {.arena = writer->exporter->arena};
    const uint32_t count = (uint32_t)fmin(book->entries, MAX_FRAMES_LISTED);
    for (uint32_t first = 0, last; first < count && list.size <= ENGINE_MAX_NAME_LIST; first = last + 1) {
        const int32_t from = tile_at(writer, book, first);
        int32_t to = from, step = 0;
        for (last = first; last + 1 < count; last++) {
            const int32_t next = tile_at(writer, book, last + 1);
            if (abs(next - to) != 1 || next - to == -step)
                break;
            step = next - to;
            to = next;
        }
        buffer_printf(&list, to == from ? "%s%d" : "%s%d-%d", first > 0 ? " " : "", from, to);
    }
    return list.size <= ENGINE_MAX_NAME_LIST && count == book->entries ? buffer_text(&list) : NULL;
}

// False if the engine cannot play it.
static bool add_flipbook(particle_writer_t *writer) {
    const look_settings_t *look = writer->set->type->tone.look->settings;
    const sheet_region_t *region = writer->variant->region;
    const range_t life = writer->variant->life;
    const uint32_t cells = (uint32_t)region->cells.count,
                   steps = writer->set->animated ? look_steps(look, cells) : cells;
    const bool loops = writer->set->animated && look->animation == ANIMATION_LOOP;
    const double pace = loops ? look->frame_rate : steps / fmax(engine_varied(life).mean, 1e-3);
    // One that plays once repeats frames to fill the life. Failing that, it plays each frame once, more
    // slowly.
    const double rate = CLAMP(ceil(pace - 1e-6), 1, ENGINE_MAX_FRAME_RATE);
    flipbook_t book = {steps, pace, rate, floor(life.high * rate) + 1};
    const char *list = loops ? NULL : list_frames(writer, &book);
    if (!list) {
        const double slower = CLAMP(loops ? round(pace) : floor(steps / fmax(life.high, 1e-3)), pace > 0,
                                    ENGINE_MAX_FRAME_RATE);
        book = (flipbook_t){steps, 1, 1, steps};
        list = list_frames(writer, &book);
        book.rate = slower;
        note(writer, list && writer->set->animated && fabs(slower - pace) > 0.05 * pace, "animation",
             "Torque3D plays cells at a whole rate, from 1 to 255 a second");
    }
    note(writer, !list, "animation",
         "Torque3D lists the cells of an animation in 255 characters, so these sprites keep the first");
    if (!list)
        return false;
    block_code(&writer->block, "animateTexture", "true");
    block_numbers(&writer->block, "animTexTiling", (double[]){region->columns, region->rows}, 2);
    block_text(&writer->block, "animTexFrames", list);
    block_number(&writer->block, "framesPerSec", book.rate);
    return true;
}

// A variant that inherits still names its textures: an inherited empty textureAsset would clear them.
static void add_texture(particle_writer_t *writer) {
    block_builder_t *block = &writer->block;
    const engine_pool_t *pool = pool_of(writer->exporter, writer->set->type);
    const sheet_region_t *region = writer->variant->region;
    block_code(block, "textureName", pool->texture);
    if (pool->base_texture)
        block_code(block, "textureExtName", pool->base_texture);
    const bool plays = region->cells.count > 1 && add_flipbook(writer);
    const double width = pool->sheet.width, height = pool->sheet.height;
    // With any width, a ribbon's short segments would be drawn from a blurred mip level.
    const double inset = writer->set->type->ribbon ? region->cell_side / 2.0 : 0;
    const double left = (region->x + inset) / width,
                 right = left + ((plays ? region->columns : 1) * region->cell_side - 2 * inset) / width;
    const double top = region->y / height,
                 bottom = top + (plays ? region->rows : 1) * region->cell_side / height;
    const double corners[][2] = {{left, top}, {left, bottom}, {right, bottom}, {right, top}};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        block_numbers(block, block_item(block, "textureCoords", i), corners[i], 2);
    note(writer, writer->set->type->tone.look->settings->facing != FACING_CAMERA && !writer->set->type->flat,
         "facing",
         "Torque3D turns ribbons, upright sprites, and flat ones with align or stretch, to face the camera");
    note(writer, writer->set->lacks_cells, "atlas",
         "Torque3D plays at most 256 cells, and each still cell takes a datablock, so only 16 are used");
    note(writer, writer->set->lacks_angles, "angle",
         "Torque3D starts every sprite upright, and this animation is too large to store at several angles");
}

static block_names_t write_variants(particle_writer_t *writer) {
    script_writer_t *script = &writer->exporter->writer;
    const variant_set_t *set = writer->set;
    const particle_settings_t *kind = set->type->tone.kind;
    const look_settings_t *look = set->type->tone.look->settings;
    const sprite_variant_t *first = set->variants.items;
    const double first_side = variant_side(set, first, 0, 1);
    const char *stem = writer_stem(script, kind->origin.name);
    block_names_t names = {0};
    double bias = 1;
    for (size_t i = 0; i < set->variants.count; i++) {
        writer->variant = &first[i];
        writer->block = writer_begin(script, "ParticleData");
        // Variants that are not streaks differ only in their cell and their life, and by a factor in size.
        const bool inherits = i > 0 && kind->stretch == 0 && first_side > 0;
        writer->block.parent = inherits ? names.items[0] : NULL;
        add_texture(writer);
        if (!inherits || first[i].life.high != first->life.high)
            add_life(writer);
        if (inherits) {
            block_number(&writer->block, "sizeBias", bias * variant_side(set, &first[i], 0, 1) / first_side);
        } else {
            add_motion(writer, kind);
            add_spin(&writer->block, set->type->oriented ? (range_t){0, 0} : look->spin,
                     look->spin_either_way);
            const particle_keys_t keys = choose_keys(writer);
            bias = add_keys(writer, &keys);
            if (bias != 1)
                block_number(&writer->block, "sizeBias", bias);
        }
        ARRAY_PUSH(script->arena, &names, writer_end(script, &writer->block, stem, "P"));
    }
    return names;
}

block_names_t particle_write(exporter_t *exporter, const sprite_type_t *type, bool attached) {
    const char *key = arena_printf(exporter->arena, "%u %d", type->index, attached);
    block_names_t *names = name_table_find(&exporter->particles, key);
    if (!names) {
        names = ARENA_NEW(exporter->arena, block_names_t, 1);
        *names = write_variants(
            &(particle_writer_t){exporter, &exporter->variants[type->index], .attached = attached});
        name_table_set(exporter->arena, &exporter->particles, key, names);
    }
    return *names;
}

// Takes the variant whose cell and angle are nearest.
lone_sprite_t particle_as_drawn(const exporter_t *exporter, const sprite_type_t *type, uint64_t key,
                                double life) {
    const variant_set_t *set = &exporter->variants[type->index];
    const look_t *look = type->tone.look;
    const look_settings_t *settings = look->settings;
    const uint32_t step = random_below(key, DRAW_CELL, look_steps(settings, look->cell_count));
    const texture_cell_t *cell = &exporter->scene->cells.items[look->first_cell + look_cell(settings, step)];
    const double angle = draw_range(key, DRAW_ANGLE, settings->angle);
    lone_sprite_t sprite = {.spin = type->oriented ? 0 : look_spin(settings, key)};
    double least = INFINITY;
    for (const sprite_variant_t *variant = set->variants.items;
         variant < set->variants.items + set->variants.count; variant++) {
        const double miss =
            fabs(variant->angle - angle) + (variant->region->cells.items->source == cell ? 0 : 90);
        sprite.variant = miss < least ? *variant : sprite.variant;
        least = fmin(miss, least);
    }
    sprite.variant.scale = draw_range(key, DRAW_SCALE, settings->scale);
    sprite.variant.life = (range_t){life, life};
    return sprite;
}

const char *particle_write_lone(exporter_t *exporter, const sprite_type_t *type, const lone_sprite_t *sprite,
                                const char *stem) {
    particle_writer_t writer = {exporter, &exporter->variants[type->index], &sprite->variant,
                                sprite->attached, writer_begin(&exporter->writer, "ParticleData")};
    add_texture(&writer);
    add_life(&writer);
    if (sprite->kind)
        add_motion(&writer, sprite->kind);
    add_spin(&writer.block, (range_t){sprite->spin, sprite->spin}, false);
    const particle_keys_t keys = sprite->keys ? *sprite->keys : choose_keys(&writer);
    const double bias = add_keys(&writer, &keys);
    if (bias != 1)
        block_number(&writer.block, "sizeBias", bias);
    return writer_end(&exporter->writer, &writer.block, stem, "P");
}
