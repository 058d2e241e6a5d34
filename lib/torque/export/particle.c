#include "torque/export/particle.h"

#include "torque/engine/engine.h"
#include "torque/export/limitation.h"
#include "torque/export/pool.h"
#include "torque/export/sheet.h"

#include <stdlib.h>
#include <string.h>

// The engine picks a random ParticleData for each particle, but no random picture or size. So those become
// several datablocks, the variants of a type.
enum { SIZE_VARIANTS = 4, MAX_VARIANTS = 16 };
enum { RED, GREEN, BLUE, ALPHA, SIZE, CHANNELS };

// Clients get the times of keys in eight bits.
#define TIME_STEP (1.0 / 255)

// The engine has one list of keys for colour and size. Sizes are shares of the largest.
typedef struct {
    double at, values[CHANNELS];
} particle_key_t;

typedef struct {
    exporter_t *exporter;
    const draw_group_t *group;
    const particle_settings_t *kind;
    const look_settings_t *look;
    const sheet_grid_t *grid;
    double largest; // of the size curve
    bool rotated;
} particle_job_t;

typedef ARRAY_OF(particle_key_t) key_list_t;

static void note_limitation(const particle_job_t *job, bool applies, const char *key, const char *text) {
    limitation_note(job->exporter, applies, &job->kind->origin, key, text);
}

static void add_key(const particle_job_t *job, key_list_t *keys, double at) {
    for (size_t i = 0; i < keys->count; i++)
        if (keys->items[i].at == at)
            return;
    const look_settings_t *look = job->look;
    const color_t color = curve_color(look->color, at);
    const double size = job->largest > 0 ? curve_number(look->size, at) / job->largest : 0,
                 gain = look->brightness;
    note_limitation(job, gain * fmax(color.r, fmax(color.g, color.b)) > 1, "brightness",
                    "Torque3D's colours end at white, so the brightest are clipped");
    ARRAY_PUSH(
        job->exporter->arena, keys,
        (particle_key_t){
            at, {fmin(color.r * gain, 1), fmin(color.g * gain, 1), fmin(color.b * gain, 1), color.a, size}});
}

static int compare_keys(const void *a, const void *b) {
    const double first = ((const particle_key_t *)a)->at, second = ((const particle_key_t *)b)->at;
    return (first > second) - (first < second);
}

// How far a key lies off the line between its neighbours.
static double deviation(const particle_key_t *key) {
    const double share = (key->at - key[-1].at) / (key[1].at - key[-1].at);
    double largest = 0;
    for (int i = 0; i < CHANNELS; i++)
        largest = fmax(largest, fabs(key[-1].values[i] + (key[1].values[i] - key[-1].values[i]) * share -
                                     key->values[i]));
    return largest;
}

static void drop_least_key(const particle_job_t *job, key_list_t *keys) {
    size_t least = 1;
    double least_loss = INFINITY;
    for (size_t i = 1; i + 1 < keys->count; i++) {
        const double loss = deviation(&keys->items[i]) * (keys->items[i + 1].at - keys->items[i - 1].at);
        least = loss < least_loss ? i : least;
        least_loss = fmin(loss, least_loss);
    }
    note_limitation(
        job, deviation(&keys->items[least]) > 1e-3, NULL,
        "Torque3D has 8 keys for size and color together, so those that matter least are left out");
    keys->count--;
    memmove(&keys->items[least], &keys->items[least + 1], (keys->count - least) * sizeof *keys->items);
}

// Two keys at one time are a step, which becomes the steepest slope that the engine can hold.
static double key_time(double at, double before) {
    return at == before ? fmax(at - TIME_STEP, 0) : at;
}

static key_list_t merge_keys(const particle_job_t *job) {
    const look_settings_t *look = job->look;
    key_list_t keys = {0};
    add_key(job, &keys, 0);
    add_key(job, &keys, 1);
    for (size_t i = 0; i < look->size.count; i++)
        add_key(job, &keys, key_time(look->size.items[i].at, i > 0 ? look->size.items[i - 1].at : -1));
    for (size_t i = 0; i < look->color.count; i++)
        add_key(job, &keys, key_time(look->color.items[i].at, i > 0 ? look->color.items[i - 1].at : -1));
    qsort(keys.items, keys.count, sizeof *keys.items, compare_keys);
    while (keys.count > ENGINE_MAX_KEYS)
        drop_least_key(job, &keys);
    return keys;
}

static void add_keys(const particle_job_t *job, block_builder_t *block) {
    const key_list_t keys = merge_keys(job);
    for (size_t i = 0; i < keys.count; i++) {
        block_number(block, block_item(block, "times", i), keys.items[i].at);
        block_number(block, block_item(block, "sizes", i),
                     keys.items[i].values[SIZE] * fmin(job->largest, ENGINE_MAX_SIZE));
        block_numbers(block, block_item(block, "colors", i), keys.items[i].values, SIZE);
    }
}

static void add_motion(const particle_job_t *job, block_builder_t *block) {
    const particle_settings_t *kind = job->kind;
    const varied_t life = engine_varied(kind->life);
    const double life_ms = fmax(round(life.mean * 1000), 1);
    block_number(block, "lifetimeMS", life_ms);
    block_optional(block, "lifetimeVarianceMS", fmin(round(life.variance * 1000), life_ms - 1));
    block_optional(block, "gravityCoefficient",
                   CLAMP(kind->gravity, -ENGINE_MAX_GRAVITY, ENGINE_MAX_GRAVITY));
    block_optional(block, "dragCoefficient", fmin(kind->drag, ENGINE_MAX_DRAG));
    block_optional(block, "constantAcceleration", kind->acceleration);
    const bool blown = kind->wind != 0 && vec3_length(job->exporter->scene->settings.wind) > 0;
    block_number(block, "windCoefficient", blown ? kind->wind : 0);
    if (kind->attached)
        block_code(block, "constrainPos", "true");

    limitation_note(job->exporter, blown, &job->exporter->scene->settings.origin, "wind",
                    "in Torque3D the wind belongs to the level, so the script does not set it");
    note_limitation(job, fabs(kind->gravity) > ENGINE_MAX_GRAVITY, "gravity",
                    "Torque3D limits gravity to 10 times g");
    note_limitation(job, kind->drag > ENGINE_MAX_DRAG, "drag", "Torque3D limits drag to 5");
    note_limitation(job, kind->inherit != 0, "inherit", "under AFX, particles inherit no velocity");
    note_limitation(job, kind->turbulence != 0, "turbulence", "Torque3D has no turbulence");
}

static void add_rotation(const particle_job_t *job, block_builder_t *block) {
    const particle_settings_t *kind = job->kind;
    const look_settings_t *look = job->look;
    const double fastest = fmax(fabs(look->spin.low), fabs(look->spin.high));
    if (fastest > 0) {
        // Clients get the two limits as whole numbers.
        const double unit = fastest > ENGINE_MAX_SPIN ? ceil(fastest / ENGINE_MAX_SPIN)
                            : fastest < 10            ? 0.01
                                                      : 1;
        block_number(block, "spinSpeed", unit);
        block_number(block, "spinRandomMin", round(look->spin.low / unit));
        block_number(block, "spinRandomMax", round(look->spin.high / unit));
        if (look->spin_either_way)
            block_code(block, "randomizeSpinDir", "true");
    }
    const bool aligned = particle_is_aligned(kind);
    note_limitation(job, !aligned && (look->angle.low != 0 || look->angle.high != 0), "angle",
                    "Torque3D starts every particle upright");
    note_limitation(job, look->aspect != 1, "aspect", "Torque3D's particles are square");
    note_limitation(job, kind->stretch > 0, "stretch",
                    "Torque3D points particles along their velocity, but does not stretch them");
    note_limitation(job, aligned && job->group->two_pass, NULL,
                    "in a two-pass pool, Torque3D does not align particles");
}

// The engine's number for a cell. In a rotated grid the tiles are counted up each column, from the left.
static uint32_t tile_of(const particle_job_t *job, uint32_t cell) {
    const sheet_grid_t *grid = job->grid;
    return job->rotated ? cell % grid->columns * grid->rows + grid->rows - 1 - cell / grid->columns : cell;
}

// Runs of neighbouring tiles are written as ranges.
static const char *list_frames(const particle_job_t *job, uint32_t count) {
    const look_settings_t *look = job->look;
    buffer_t list = {.arena = job->exporter->arena};
    for (uint32_t first = 0, last; first < count; first = last + 1) {
        const int32_t from = (int32_t)tile_of(job, look_cell(look, first));
        int32_t to = from, step = 0;
        for (last = first; last + 1 < count; last++) {
            const int32_t next = (int32_t)tile_of(job, look_cell(look, last + 1));
            if (abs(next - to) != 1 || next - to == -step)
                break;
            step = next - to;
            to = next;
        }
        buffer_printf(&list, to == from ? "%s%d" : "%s%d-%d", first > 0 ? " " : "", from, to);
    }
    return buffer_text(&list);
}

// False if the engine cannot play it.
static bool add_animation(const particle_job_t *job, uint32_t frames, block_builder_t *block) {
    const look_settings_t *look = job->look;
    const sheet_grid_t *grid = job->grid;
    const char *list = list_frames(job, frames);
    const bool fits = grid->columns * grid->rows <= ENGINE_MAX_TILES && strlen(list) <= ENGINE_MAX_NAME_LIST;
    note_limitation(
        job, !fits, "animation",
        "Torque3D plays at most 256 cells, listed in 255 characters, so these particles each keep one cell");
    if (!fits)
        return false;
    // Rounded down, so that an animation over the life does not start again just before the end.
    const bool once = look->animation == ANIMATION_LIFE;
    const double rate = once ? frames / fmax(job->kind->life.high, 1e-3) : look->frame_rate;
    const double whole_rate = CLAMP(once ? floor(rate + 1e-6) : round(rate), rate > 0, ENGINE_MAX_FRAME_RATE);
    note_limitation(
        job, fabs(whole_rate - rate) > 0.02 * rate || (once && job->kind->life.low != job->kind->life.high),
        "animation",
        "Torque3D plays cells at one whole rate of at most 255 a second, whatever a particle's life");
    block_code(block, "animateTexture", "true");
    block_numbers(
        block, "animTexTiling",
        (double[]){job->rotated ? grid->rows : grid->columns, job->rotated ? grid->columns : grid->rows}, 2);
    block_text(block, "animTexFrames", list);
    block_number(block, "framesPerSec", whole_rate);
    sheet_add_corners(block, job->group->sheet, grid, WHOLE_GRID, job->rotated);
    return true;
}

// Every variant names its textures: an inherited empty textureAsset would clear them.
static block_builder_t begin_variant(const particle_job_t *job) {
    exporter_t *exporter = job->exporter;
    block_builder_t block = writer_begin(&exporter->writer, "ParticleData");
    block_code(&block, "textureName", sheet_file(exporter, job->group->sheet));
    if (job->group->two_pass)
        block_code(&block, "textureExtName", sheet_base_file(exporter, job->group->sheet));
    return block;
}

block_names_t export_particle(exporter_t *exporter, const effect_t *emitter, uint32_t index) {
    const particle_settings_t *kind = &exporter->scene->settings.particles.items[index];
    const look_settings_t *look = exporter->scene->looks[index].settings;
    const draw_group_t *group = export_group_of(exporter, emitter, look->blend);
    particle_job_t job = {exporter,
                          group,
                          kind,
                          look,
                          sheet_grid(exporter, group->sheet, &exporter->scene->looks[index]),
                          .rotated = group->two_pass || (group->pooled && !particle_is_aligned(kind))};
    for (size_t i = 0; i < look->size.count; i++)
        job.largest = fmax(job.largest, look->size.items[i].value);

    block_builder_t block = begin_variant(&job);
    add_motion(&job, &block);
    add_rotation(&job, &block);
    add_keys(&job, &block);
    const uint32_t cells = look->cells.count ? (uint32_t)look->cells.count : job.grid->count;
    const bool animated =
        look->animation != ANIMATION_NONE && cells > 1 && add_animation(&job, cells, &block);
    const uint32_t pictures = animated ? 1 : MIN(cells, MAX_VARIANTS);
    const uint32_t variants = look->scale.low == look->scale.high || pictures > 2 ? pictures : SIZE_VARIANTS;
    note_limitation(&job, !animated && cells > MAX_VARIANTS, "atlas",
                    "each cell takes a datablock, so only 16 of them are used");

    block_names_t names = {0};
    const char *stem = writer_stem(&exporter->writer, kind->origin.name);
    for (uint32_t i = 0; i < variants; i++) {
        const double scale = look->scale.low + (look->scale.high - look->scale.low) * (i + 0.5) / variants;
        const double bias = scale * fmax(job.largest / ENGINE_MAX_SIZE, 1);
        if (bias != 1 || look->scale.low != look->scale.high)
            block_number(&block, "sizeBias", bias);
        if (!animated)
            sheet_add_corners(&block, group->sheet, job.grid,
                              (int32_t)look_cell(look, i % pictures * cells / pictures), job.rotated);
        ARRAY_PUSH(exporter->arena, &names, writer_end(&exporter->writer, &block, stem, "P"));
        block = begin_variant(&job);
        block.parent = names.items[0];
    }
    return names;
}
