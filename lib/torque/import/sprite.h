// What a sprite shows: its texture, the part and the frames of it, and which way round.
#pragma once

#include "torque/import/texture.h"

// A two-pass pool takes its cover from a second texture. A preset's sprite has one, so where the two differ
// in shape it takes the second, brightened to add as much light as the first.
typedef struct {
    found_texture_t texture; // with no name where the first will do
    color_t base, gain;      // they multiply the pool's base and the particle's colour
} cover_t;

cover_t sprite_cover(importer_t *importer, datablock_t particle);

typedef struct {
    datablock_t emitter;
    cover_t cover;
    blend_t blend;
    double layers; // see light.h
    bool pooled, two_pass, is_trail, oriented, flat;
} particle_use_t;

// These fill in the look, whose blend is set, and return the degrees by which the texture is turned: from
// upright, or for an oriented particle from leading with its right side.
double sprite_read_particle(importer_t *importer, datablock_t particle, particle_use_t use,
                            look_settings_t *look);
double sprite_read_billboard(importer_t *importer, datablock_t billboard, look_settings_t *look);
