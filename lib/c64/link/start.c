#include "c64/link/start.h"

#include <math.h>

// Size limits for the list of delays. A shorter list makes light steps wait longer than they need to.
enum { AMPLE_DELAY_BYTES = 1024, FEW_DELAY_BYTES = 96 };

// Adding the list shifts the code, so that it crosses pages in other places. This allows for that.
enum { SHIFT_CYCLES = 28 };

const delay_list_t *start_delays(arena_t *arena, const fire_t *fire, step_times_list_t steps,
                                 slot_map_t slots) {
    step_times_t *later = ARENA_NEW(arena, step_times_t, steps.count);
    for (size_t i = 0; i < steps.count; i++) {
        later[i] = steps.items[i];
        step_times_delay(&later[i], DELAY_LEAST_CYCLES - SHIFT_CYCLES, DELAY_RUN_CYCLES + SHIFT_CYCLES);
    }
    const uint32_t max_bytes = fire->settings->unroll == UNROLL_RUNTIME ? FEW_DELAY_BYTES : AMPLE_DELAY_BYTES;
    // NTSC leaves less leeway, and following that from step to step can take too long a list.
    for (bool pal_only = false;; pal_only = true) {
        const delay_range_t *ranges =
            chase_delays(arena, &fire->settings->host, (step_times_list_t){later, steps.count},
                         slot_count(slots), pal_only);
        const delay_list_t *list = delays_list(arena, ranges, slots, max_bytes);
        if (pal_only || !list || list->bytes.size <= max_bytes)
            return list;
    }
}

static module_pace_t find_pace(arena_t *arena, const module_t *module, beam_t beam, step_times_list_t steps) {
    const int32_t line = chase_line(arena, beam, steps);
    const uint32_t frames = chase_frames(beam, steps);
    const uint32_t torn = chase_torn_frames(beam, line, start_measured(module));
    return (module_pace_t){.line = chase_raster_line(beam.video, line),
                           .frames = frames,
                           .needed_frames = chase_needed_frames(beam, steps),
                           .torn = MIN((double)torn / frames / module->timing.steps, 1),
                           .never_tears = chase_torn_frames(beam, line, steps) == 0};
}

static void export_value(asm_list_t *list, const char *name, video_t video, uint32_t value, bool wide) {
    asm_symbol_t *symbol = asm_symbol(list, "%s_%s", name, video_standards[video].key);
    symbol->exported = true;
    symbol->wide = wide;
    asm_constant(list, symbol, asm_at(NULL, (int32_t)value));
}

void start_settle(arena_t *arena, module_t *module, step_times_list_t steps) {
    asm_list_t list = asm_section(&module->list);
    for (video_t video = 0; video < VIDEO_COUNT; video++) {
        module->paces[video] =
            find_pace(arena, module, (beam_t){video, &module->fire->settings->host}, steps);
        export_value(&list, "line", video, module->paces[video].line, true);
        export_value(&list, "frames", video, module->paces[video].frames, false);
    }
    asm_append(&list, &module->list);
    asm_locate(&list);
    module->list = list;
}

void start_describe(const module_t *module, video_t video, const char *indent, buffer_t *out) {
    const module_pace_t *pace = &module->paces[video];
    const beam_t beam = {video, &module->fire->settings->host};
    buffer_printf(out, "%s%s: up to %u raster lines, so %u frame%s a step and %.1f steps/s\n", indent,
                  video_standards[video].name, beam_lines(beam, module->timing.worst), pace->frames,
                  pace->frames == 1 ? "" : "s", beam_rate(video, pace->frames));
    buffer_printf(out, "%s  called on line %u, ", indent, pace->line);
    if (pace->never_tears)
        buffer_puts(out, "no frame is torn\n");
    else if (pace->torn == 0)
        buffer_puts(out, "no frame of the sample is torn, but others may be\n");
    else
        buffer_printf(out, "up to %.1f%% of the frames are torn\n", ceil(pace->torn * 1000) / 10);
}
