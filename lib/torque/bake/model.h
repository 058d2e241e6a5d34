// Solids and rocks as one animated COLLADA model. The engine plays an animation smoothly on each client,
// whereas it moves a shape only at the server's ticks, and afxModel, which it could move, crashes when it is
// removed.
#pragma once

#include "base/buffer.h"

#include "particles/scene/scene.h"
#include "raster/solid/surface.h"

#define MODEL_SEQUENCE "play"

// The parts of a model, which the engine limits to 2048 nodes.
enum { MODEL_MAX_PARTS = 512 };

typedef struct {
    const instance_t *instance;
    const char *material;
    const char *shell;  // the additive material of an emissive light that changes, or NULL
    rgba_t shell_color; // as which that material is painted
    double end;         // when it is last seen
} model_part_t;

// Returns whether the model has the sequence, which lasts `seconds`.
bool model_write(buffer_t *out, const model_part_t *parts, size_t count, double seconds);

// The engine reads a material's glowMap as linear light, and its other maps as sRGB.
typedef enum { MAP_COLOR, MAP_EMISSIVE, MAP_LINEAR_EMISSIVE } surface_map_t;

// The repeating picture of a surface, or of the light that it gives off.
image_t model_paint(arena_t *arena, const heightmap_t patterns[PATTERN_COUNT], const solid_t *solid,
                    surface_map_t map);
