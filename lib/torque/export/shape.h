// Where particles start and which way they go, in the terms of the engine's five emitter classes. None of
// them fills a cone or a disc evenly, so an emitter is shared among several. These are its lanes.
#pragma once

#include "torque/export/exporter.h"

// One particle type of an emitter.
typedef struct {
    const exported_copy_t *copy;
    const particle_settings_t *kind;
    bool drifts;         // it needs one of AFX's emitters, which can add a path to each particle's motion
    block_names_t paths; // on which it is born; each of an emitter's gives a birth at every ejection
    uint32_t paths_a_lane;
    bool scatters; // each lane covers only a part of the shape's width
    uint32_t least_lanes, best_lanes;
} emitter_shape_plan_t;

emitter_shape_plan_t shape_plan(const exported_copy_t *copy, const particle_settings_t *kind, bool drifts);

typedef struct {
    block_builder_t block;   // with the class and the fields of the shape, the speed and the offset
    block_names_t modifiers; // that place and point it
} lane_shape_t;

// A lane for one particle, which starts at `place` with this velocity.
lane_shape_t shape_write_exact(const exported_copy_t *copy, const particle_settings_t *kind, vec3_t place,
                               vec3_t velocity);

lane_shape_t shape_write_lane(const emitter_shape_plan_t *plan, uint32_t lane, uint32_t lanes);
