#include "c64/link/start.h"

#include "c64/beam/lag.h"
#include "c64/link/forecast.h"

#include <math.h>
#include <string.h>

// Size limits for the list of delays. A shorter list makes light steps wait longer than they need to.
enum { AMPLE_DELAY_BYTES = 1024, FEW_DELAY_BYTES = 96 };

enum {
    TUNE_CYCLES = 1500,   // in a frame
    ROUNDING_CYCLES = 80, // that a delay usually grows by at most, to a whole number of units

    // What early rows must leave, for reading the delays and rounding them and the line. Bounded steps need
    // more, as several share a delay.
    LEEWAY_CYCLES = 360,
    BOUNDED_LEEWAY_CYCLES = 640,
    DOUBTFUL_CYCLES = 1500, // by which a bound is usually over the steps that it stands for
};

static step_times_t *copy_steps(arena_t *arena, step_times_list_t steps) {
    step_times_t *copy = ARENA_NEW(arena, step_times_t, steps.count);
    memcpy(copy, steps.items, steps.count * sizeof *copy);
    return copy;
}

static step_times_list_t with_delay_list(arena_t *arena, step_times_list_t steps) {
    step_times_t *slower = copy_steps(arena, steps);
    for (size_t i = 0; i < steps.count; i++)
        slower[i].cycles += DELAY_RUN_CYCLES + SHIFT_CYCLES;
    return (step_times_list_t){slower, steps.count};
}

bool start_catches_up(const codegen_t *gen, step_times_list_t steps) {
    const beam_t pal = codegen_beam(gen, VIDEO_PAL);
    return fire_has_heaters(gen->fire) && gen->plan->desc.trace->period && !gen->paced &&
           gen->plan->desc.level == LEVEL_FASTEST && pal.host->frames <= LAG_STEP_FRAMES &&
           chase_needed_frames(pal, steps) > LAG_STEP_FRAMES && lag_follow(pal, steps, NULL);
}

// A host that states no load is still likely to play a tune. But if every step takes about `cycles`, and
// those leave no time for one, there is nothing to keep.
static uint32_t cycles_to_spend(const codegen_t *gen, beam_t beam, uint32_t frames, uint32_t cycles) {
    const uint32_t all = beam_step_cycles(beam, frames), beside_tune = all - frames * TUNE_CYCLES;
    const bool unknown = !gen->standalone && !beam.host->has_cycles && !gen->fire->tune;
    const bool leaves_time = gen->plan->desc.schedule || cycles <= beside_tune;
    return unknown && leaves_time && beam.video == VIDEO_PAL ? beside_tune : all;
}

bool start_may_slow_ntsc(const codegen_t *gen, step_times_list_t sample) {
    return gen->plan->desc.trace->period > 0 ||
           2 * chase_fitting(gen->arena, codegen_beam(gen, VIDEO_PAL), sample, 0) < sample.count;
}

// How much early rows achieve, from the least.
typedef enum { GAIN_NONE, GAIN_NEARER, GAIN_PAL_SLOWING_NTSC, GAIN_PAL, GAIN_BOTH } early_gain_t;

// They never cost a frame on PAL, and on NTSC only for making PAL whole.
static early_gain_t gain_of(const codegen_t *gen, step_times_list_t before, step_times_list_t after,
                            bool may_slow_ntsc, bool *too_slow) {
    const bool is_fixed = gen->plan->desc.trace->period > 0;
    int32_t leeway[VIDEO_COUNT];
    bool slower[VIDEO_COUNT];
    uint32_t frames[VIDEO_COUNT];
    const uint32_t cycles = chase_most_cycles(before, false), more = chase_most_cycles(after, false);
    for (video_t video = 0; video < VIDEO_COUNT; video++) {
        const beam_t beam = codegen_beam(gen, video);
        leeway[video] = chase_least_leeway(beam, after) - (is_fixed ? LEEWAY_CYCLES : BOUNDED_LEEWAY_CYCLES);
        frames[video] = chase_frames(beam, before);
        slower[video] = beam.catches_up
                            ? !lag_follow(beam, with_delay_list(gen->arena, after), NULL)
                            : more > cycles && more + DELAY_LOOP_CYCLES >
                                                   cycles_to_spend(gen, beam, frames[video], cycles);
    }
    *too_slow = slower[VIDEO_PAL];
    if (slower[VIDEO_PAL] || (slower[VIDEO_NTSC] && (!may_slow_ntsc || leeway[VIDEO_PAL] < 0)))
        return GAIN_NONE;
    if (leeway[VIDEO_PAL] < 0)
        return GAIN_NEARER;
    if (slower[VIDEO_NTSC])
        return GAIN_PAL_SLOWING_NTSC;
    // A small file spends no bytes on NTSC, and no fire spends cycles on it if it takes more frames there
    // anyway.
    const bool serves_ntsc = !codegen_unrolls(gen) && frames[VIDEO_NTSC] <= frames[VIDEO_PAL];
    return leeway[VIDEO_NTSC] >= 0 || !serves_ntsc ? GAIN_BOTH : GAIN_PAL;
}

// For early rows with which some steps still may not fit: the higher this is, the fewer are likely to tear.
// Bounded steps that come near to fitting mostly do fit. Otherwise more of the sample must, if it gains as
// much leeway as the bounds. A sample says nothing of an external heater, for which it names no cells.
static int32_t nearness(const codegen_t *gen, show_times_t before, step_times_list_t after) {
    const beam_t pal = codegen_beam(gen, VIDEO_PAL);
    if (gen->plan->desc.trace->period > 0)
        return (int32_t)chase_fitting(gen->arena, pal, after, LEEWAY_CYCLES);
    const int32_t leeway = chase_least_leeway(pal, after),
                  gained = leeway - chase_least_leeway(pal, before.all);
    const bool helps = leeway > BOUNDED_LEEWAY_CYCLES - DOUBTFUL_CYCLES ||
                       fire_has_external_heater(gen->fire) ||
                       chase_fitting(gen->arena, pal, before.sample, -gained) >
                           chase_fitting(gen->arena, pal, before.sample, 0);
    return helps ? gained : 0;
}

// Takes the fewest rows that gain most.
uint32_t start_early_rows(codegen_t *gen, show_times_t *times) {
    const c64_settings_t *settings = gen->fire->settings;
    if (!settings->host.locked || codegen_is_listing(gen) || display_rules(gen->fire)->shows_heat ||
        memory_has_screen_under_io(&settings->memory))
        return 0;
    const show_times_t before = *times;
    const bool may_slow_ntsc = start_may_slow_ntsc(gen, before.sample);
    forecast_t forecast = forecast_start(gen, before.all);
    const step_times_list_t after = {forecast.times, before.all.count};
    bool too_slow = false;
    early_gain_t most = gain_of(gen, before.all, before.all, may_slow_ntsc, &too_slow);
    int32_t nearest = most == GAIN_NEARER ? nearness(gen, before, before.all) : 0;
    uint32_t best = 0;
    while (forecast.rows + 1 < gen->fire->area.height && most < GAIN_BOTH && !too_slow) {
        forecast_add_row(&forecast);
        const early_gain_t gain = gain_of(gen, before.all, after, may_slow_ntsc, &too_slow);
        const int32_t how_near = gain == GAIN_NEARER ? nearness(gen, before, after) : 0;
        if (gain > most || (gain == most && how_near > nearest)) {
            best = forecast.rows;
            most = gain;
            nearest = how_near;
            times->all = (step_times_list_t){copy_steps(gen->arena, after), after.count};
            times->sample = gen->plan->desc.trace->period > 0 ? times->all : before.sample;
        }
    }
    return best;
}

bool start_affords(const codegen_t *gen, step_times_list_t unaided, step_times_list_t steps) {
    bool too_slow = false;
    return gain_of(gen, unaided, steps, false, &too_slow) >= GAIN_NEARER;
}

const delay_list_t *start_delays(const codegen_t *gen, step_times_list_t steps, slot_map_t slots) {
    if (!gen->fire->settings->host.locked || gen->plan->desc.level != LEVEL_FASTEST)
        return NULL;
    step_times_t *later = copy_steps(gen->arena, steps);
    for (size_t i = 0; i < steps.count; i++) {
        const uint32_t reading = delays_reading(slots, later[i].slot);
        step_times_delay(&later[i], DELAY_MIN_CYCLES - SHIFT_CYCLES,
                         reading + SHIFT_CYCLES + ROUNDING_CYCLES);
        later[i].cycles = steps.items[i].cycles + reading + SHIFT_CYCLES;
    }
    const uint32_t max_bytes = codegen_unrolls(gen) ? FEW_DELAY_BYTES : AMPLE_DELAY_BYTES;
    const beam_t beams[VIDEO_COUNT] = {codegen_beam(gen, VIDEO_PAL), codegen_beam(gen, VIDEO_NTSC)};
    // NTSC leaves less leeway, and following that from step to step can take too long a list.
    for (bool pal_only = false;; pal_only = true) {
        const delay_range_t *ranges = chase_delays(gen->arena, beams, (step_times_list_t){later, steps.count},
                                                   slot_count(slots), pal_only);
        const delay_list_t *list = delays_list(gen->arena, ranges, slots, max_bytes);
        if (pal_only || !list || list->bytes.size <= max_bytes)
            return list;
    }
}

// The line that suits all the steps, unless the sample tears less on another.
static int32_t choose_line(arena_t *arena, beam_t beam, show_times_t times) {
    const int32_t line = chase_line(arena, beam, times.all);
    const uint32_t torn = chase_torn_frames(arena, beam, line, times.sample);
    if (torn == 0 || chase_torn_frames(arena, beam, line, times.all) == 0)
        return line;
    const int32_t other = chase_least_torn_line(arena, beam, times.sample);
    return chase_torn_frames(arena, beam, other, times.sample) < torn ? other : line;
}

static step_times_list_t with_delays(arena_t *arena, step_times_list_t steps, const delay_list_t *delays) {
    step_times_t *later = copy_steps(arena, steps);
    for (size_t i = 0; delays && i < steps.count; i++)
        step_times_delay(&later[i], delays->cycles[later[i].slot],
                         delays->cycles[later[i].slot] + DELAY_RUN_CYCLES);
    return (step_times_list_t){later, steps.count};
}

// Without delays, it takes a line more to allow for the shift.
int32_t start_line(const codegen_t *gen, video_t video, show_times_t times, const delay_list_t *delays) {
    const show_times_t later = {with_delays(gen->arena, times.all, delays),
                                with_delays(gen->arena, times.sample, delays)};
    return choose_line(gen->arena, codegen_beam(gen, video), later) + !delays;
}

// The steps as they run under the host's whole load, which makes some late if the show catches up.
static step_times_list_t start_late(arena_t *arena, beam_t beam, step_times_list_t steps, uint32_t *late) {
    const uint32_t *lags = chase_lags(arena, beam, steps);
    step_times_t *later = copy_steps(arena, steps);
    for (size_t i = 0; i < steps.count; i++) {
        step_times_delay(&later[i], lags[i], lags[i]);
        *late += lags[i] > 0;
    }
    return (step_times_list_t){later, steps.count};
}

// Waits make every step as slow as one that recolours.
static module_pace_t find_pace(const codegen_t *gen, const module_t *module, video_t video,
                               show_times_t times) {
    const beam_t beam = codegen_beam(gen, video);
    const step_times_list_t steps = times.all;
    uint32_t late = 0;
    const step_times_list_t measured = start_late(gen->arena, beam, times.sample, &late);
    const int32_t line =
        gen->plan->desc.recolors
            ? gen->lines[video]
            : choose_line(gen->arena, beam, (show_times_t){late ? measured : steps, measured});
    const uint32_t needed = module->level == LEVEL_CONSTANT
                                ? beam_frames(beam, chase_most_cycles(steps, true))
                                : chase_needed_frames(beam, steps);
    const uint32_t frames = MAX(needed, beam.host->frames);
    const uint32_t torn = chase_torn_frames(gen->arena, beam, line, measured);
    return (module_pace_t){.line = chase_raster_line(video, line),
                           .frames = frames,
                           .needed_frames = needed,
                           .recoloring_frames = beam_frames(beam, module->timing.worst),
                           .late = (double)late / module->timing.steps,
                           .torn = MIN((double)torn / frames / module->timing.steps, 1),
                           .never_tears = late == 0 && chase_torn_frames(gen->arena, beam, line, steps) == 0};
}

static void export_value(asm_list_t *list, const char *name, video_t video, uint32_t value, bool wide) {
    asm_symbol_t *symbol = asm_symbol(list, "%s_%s", name, video_standards[video].key);
    symbol->exported = true;
    symbol->wide = wide;
    asm_constant(list, symbol, asm_at(NULL, (int32_t)value));
}

void start_settle(const codegen_t *gen, show_times_t times, module_t *module, diag_t *diag) {
    asm_list_t list = asm_section(&module->list);
    for (video_t video = 0; video < VIDEO_COUNT; video++) {
        module->paces[video] = find_pace(gen, module, video, times);
        if (gen->plan->desc.recolors && !gen->recolors_in_time[video])
            diag_note(diag, gen->fire->settings->host.origin.place,
                      "on %s a change of ramp may be too slow for the beam, and flash wrong colours",
                      video_standards[video].name);
        export_value(&list, "line", video, module->paces[video].line, true);
        export_value(&list, "frames", video, module->paces[video].frames, false);
    }
    asm_append(&list, &module->list);
    asm_locate(&list);
    module->list = list;
}

void start_describe(const module_t *module, video_t video, const char *indent, buffer_t *out) {
    const module_pace_t *pace = &module->paces[video];
    const beam_t beam = {.video = video, .host = &module->fire->settings->host};
    const bool overruns = pace->recoloring_frames > pace->frames && pace->late == 0;
    buffer_printf(out, "%s%s: up to %u raster lines, so %u frame%s a step and %.1f steps/s", indent,
                  video_standards[video].name, beam_lines(beam, module->timing.worst), pace->frames,
                  pace->frames == 1 ? "" : "s", beam_rate(video, pace->frames));
    if (overruns)
        buffer_printf(out, "; a change of ramp takes %u frames", pace->recoloring_frames);
    buffer_byte(out, '\n');
    if (pace->late > 0)
        buffer_printf(out,
                      "%s  some overrun, and to keep that rate %.1f%% must be called as soon as they can\n",
                      indent, ceil(pace->late * 1000) / 10);
    buffer_printf(out, "%s  called on line %u, ", indent, pace->line);
    if (pace->never_tears)
        buffer_puts(out, "no frame is torn\n");
    else if (pace->torn == 0)
        buffer_puts(out, "no frame of the sample is torn, but others may be\n");
    else
        buffer_printf(out, "up to %.1f%% of the frames are torn\n", ceil(pace->torn * 1000) / 10);
}
