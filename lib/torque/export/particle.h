// Writes ParticleData, one for each variant of a look.
#pragma once

#include "torque/export/exporter.h"

// Frames of the engine last about this long. It integrates motion frame by frame.
#define PARTICLE_FRAME_SECONDS (1.0 / 60)

// For its first frame a particle that moves with its emitter is at the world's origin, so it starts with no
// size.
#define PARTICLE_HIDDEN_SECONDS 0.02

// `attached` ones move with their emitter.
block_names_t particle_write(exporter_t *exporter, const sprite_type_t *type, bool attached);

// What the speed at birth must be multiplied by, for the engine's drag to stop it at the same place.
double particle_speed_factor(const particle_settings_t *kind);

// One sprite in particular.
typedef struct {
    sprite_variant_t variant;
    const particle_settings_t *kind; // that says how it flies, or NULL if it stays where it is
    double spin;
    bool attached;
    const particle_keys_t *keys; // in place of the look's, or NULL
} lone_sprite_t;

// The sprite that the preview draws with this random key and this life.
lone_sprite_t particle_as_drawn(const exporter_t *exporter, const sprite_type_t *type, uint64_t key,
                                double life);

const char *particle_write_lone(exporter_t *exporter, const sprite_type_t *type, const lone_sprite_t *sprite,
                                const char *stem);
