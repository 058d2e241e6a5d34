#include "torque/export/motion.h"

const char *motion_write_path(script_writer_t *writer, const char *stem, const fit_path_t *path) {
    block_builder_t block = writer_begin(writer, "afxPathData");
    block_points(&block, "points", path->spline.points, path->spline.count);
    if (path->spline.times)
        block_numbers(&block, "times", path->spline.times, path->spline.count);
    else
        block_exact(&block, "lifetime", path->spline.duration);
    if (path->time_offset != 0)
        block_exact(&block, "timeOffset", path->time_offset);
    if (path->loop != LOOP_CONSTANT)
        block_text(&block, "loop", loop_names[path->loop]);
    return writer_end(writer, &block, stem, "Path");
}

// A path that has times halts at every point. So two share the motion, and each is at full speed where the
// other halts.
void motion_write_samples(script_writer_t *writer, const char *stem, const vec3_t samples[MOTION_SAMPLES],
                          double seconds, block_names_t *paths) {
    for (size_t half = 0; half < 2; half++) {
        vec3_t points[MOTION_SAMPLES];
        double times[MOTION_SAMPLES];
        size_t count = 0;
        for (size_t i = 0; i < MOTION_SAMPLES; i++)
            if (i % 2 == half || i == 0 || i == MOTION_SAMPLES - 1) {
                points[count] = fit_round(vec3_scale(samples[i], 0.5));
                times[count++] = seconds * (double)i / (MOTION_SAMPLES - 1);
            }
        ARRAY_PUSH(writer->arena, paths,
                   motion_write_path(writer, stem, &(fit_path_t){.spline = {points, count, .times = times}}));
    }
}

void motion_write_offset(script_writer_t *writer, const char *stem, vec3_t offset, double delay,
                         block_names_t *modifiers) {
    if (vec3_length(fit_round(offset)) == 0)
        return;
    block_builder_t block = writer_begin(writer, "afxXM_LocalOffsetData");
    block_points(&block, "localOffset", &offset, 1);
    if (delay > 0)
        block_exact(&block, "delay", delay);
    ARRAY_PUSH(writer->arena, modifiers, writer_end(writer, &block, stem, "Offset_XM"));
}

void motion_write_fit(script_writer_t *writer, const char *stem, const route_fit_t *fit, vec3_t end,
                      double life, block_names_t *modifiers) {
    block_names_t paths = {0};
    for (uint32_t i = 0; i < fit->count; i++)
        ARRAY_PUSH(writer->arena, &paths, motion_write_path(writer, stem, &fit->paths[i]));

    // Fitted paths run on past the landing, so there an offset takes over from them.
    const bool handed_over = life > fit->seconds + 1e-6;
    for (size_t next = 0; next < paths.count;) {
        block_builder_t conform = writer_begin(writer, "afxXM_PathConformData");
        block_text(&conform, "paths", writer_name_list(writer, paths, &next));
        if (handed_over)
            block_exact(&conform, "lifetime", fit->seconds);
        ARRAY_PUSH(writer->arena, modifiers, writer_end(writer, &conform, stem, "XM"));
    }
    if (handed_over)
        motion_write_offset(writer, stem, end, fit->seconds, modifiers);
}

const char *motion_write_mooring(script_writer_t *writer) {
    block_builder_t block = writer_begin(writer, "afxMooringData");
    // By default a mooring lives on the server, where no emitter can follow it.
    block_code(&block, "networking", "$AFX::CLIENT_ONLY");
    return writer_end(writer, &block, writer->prefix, "Mooring_CE");
}

void motion_name_source(block_builder_t *wrapper, const char *name) {
    block_text(wrapper, "effectName", name);
    block_code(wrapper, "isConstraintSrc", "true");
}

void motion_add_modifiers(block_builder_t *wrapper, block_names_t modifiers) {
    for (size_t i = 0; i < modifiers.count; i++)
        block_code(wrapper, block_item(wrapper, "xfmModifiers", i), modifiers.items[i]);
}

void motion_check_error(double error, const route_t *route, place_t place, diag_t *diag) {
    if (error > fit_tolerance(route))
        diag_warn(diag, place, "in Torque3D this path is up to %.3g mm off, not within %g mm: %s",
                  error * 1000, fit_tolerance(route) * 1000,
                  route->spline ? "it has more detail than the 48 points of a datablock can hold"
                                : "it is too large for the engine's single-precision numbers");
}
