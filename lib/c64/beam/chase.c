#include "c64/beam/chase.h"

#include "c64/beam/lag.h"

enum {
    // The lines that a step may start on. It starts early when rows are computed ahead of the beam.
    EARLIEST_LINE = -624,
    LATEST_LINE = 255,
    LINE_COUNT = LATEST_LINE - EARLIEST_LINE + 1,

    MAX_ROUNDING_CYCLES = 200, // that the longest delays gain, in becoming whole units
    AIM_CYCLES = 130,          // the least leeway that is sure to hold a whole line
};

// By how much a step's writes can be put off: by `need` cycles at least, and by `room` at most.
typedef struct {
    int32_t need, room;
} leeway_t;

static leeway_t sure_leeway(const beam_window_t *window, const step_times_t *step) {
    leeway_t leeway = {INT32_MIN / 4, INT32_MAX / 4};
    for (size_t part = 0; part < BEAM_PARTS; part++) {
        const write_times_t writes = step->writes[part];
        if (writes.last > 0) {
            leeway.need = MAX(leeway.need, window->opens[part] - (int32_t)writes.first);
            leeway.room = MIN(leeway.room, window->closes[part] - (int32_t)writes.last);
        }
    }
    return leeway;
}

// A step with doubtful times may well fit where that cannot be proved, so it is aimed as if it did.
static leeway_t leeway_in(const beam_window_t *window, const step_times_t *step) {
    leeway_t leeway = sure_leeway(window, step);
    leeway.room = CLAMP(leeway.need + AIM_CYCLES, leeway.room, leeway.room + (int32_t)step->doubt);
    return leeway;
}

static const beam_window_t *all_windows(arena_t *arena, beam_t beam) {
    beam_window_t *windows = ARENA_NEW(arena, beam_window_t, LINE_COUNT);
    for (int32_t i = 0; i < LINE_COUNT; i++)
        windows[i] = beam_window(beam, EARLIEST_LINE + i);
    return windows;
}

// The index of the first line on which the step needs no more than `delay`, or LINE_COUNT.
static uint32_t first_in_time(const beam_window_t *windows, const step_times_t *step, uint32_t delay) {
    uint32_t low = 0, high = LINE_COUNT;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (leeway_in(&windows[middle], step).need <= (int32_t)delay)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// The index of the first line from `low` on which the step is too late, with the delay that it needs there.
static uint32_t first_too_late(const beam_window_t *windows, const step_times_t *step, uint32_t low) {
    uint32_t high = LINE_COUNT;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (leeway_in(&windows[middle], step).room < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static uint32_t spare_cycles(const step_times_t *step, uint32_t max_cycles) {
    return max_cycles - MIN(step->cycles, max_cycles);
}

// The index of the line on which the most steps fit, if each may be delayed until it takes `max_cycles`. Of
// several, it is the first with the least delay.
static uint32_t best_line(const beam_window_t *windows, step_times_list_t steps, uint32_t max_cycles) {
    int32_t changes[LINE_COUNT + 1] = {0};
    uint32_t undelayed = 0;
    for (const step_times_t *step = steps.items; step < steps.items + steps.count; step++) {
        if (step->recolors)
            continue;
        const uint32_t without_delay = first_in_time(windows, step, 0);
        const uint32_t end = first_too_late(windows, step, without_delay);
        if (end == without_delay)
            continue;
        changes[max_cycles ? first_in_time(windows, step, spare_cycles(step, max_cycles)) : without_delay]++;
        changes[end]--;
        undelayed = MAX(undelayed, without_delay);
    }
    uint32_t best = 0;
    for (int32_t i = 0, fitting = 0, most = -1; i < LINE_COUNT; i++) {
        fitting += changes[i];
        if (fitting > most || (fitting == most && max_cycles && (uint32_t)i <= undelayed)) {
            most = fitting;
            best = (uint32_t)i;
        }
    }
    return best;
}

uint32_t chase_most_cycles(step_times_list_t steps, bool recoloring) {
    uint32_t most = 0;
    for (const step_times_t *step = steps.items; step < steps.items + steps.count; step++)
        most = recoloring || !step->recolors ? MAX(most, step->cycles) : most;
    return most;
}

uint32_t chase_needed_frames(beam_t beam, step_times_list_t steps) {
    return beam.catches_up && lag_follow(beam, steps, NULL)
               ? LAG_STEP_FRAMES
               : beam_frames(beam, chase_most_cycles(steps, false));
}

const uint32_t *chase_lags(arena_t *arena, beam_t beam, step_times_list_t steps) {
    uint32_t *lags = ARENA_NEW(arena, uint32_t, steps.count);
    if (beam.catches_up)
        lag_follow(beam, steps, lags);
    return lags;
}

// The line matters only for how much of the host's load comes in, so it is enough to try the slowest step's.
static beam_window_t usual_window(beam_t beam, step_times_list_t steps) {
    const uint32_t most = chase_most_cycles(steps, false);
    const step_times_t *slowest = steps.items;
    while (most > 0 && slowest->cycles != most)
        slowest++;
    int32_t early = EARLIEST_LINE, late = LATEST_LINE;
    beam_window_t window = beam_window(beam, early);
    while (early < late) {
        const int32_t line = early + (late - early) / 2;
        window = beam_window(beam, line);
        if (sure_leeway(&window, slowest).need <= 0)
            late = line;
        else
            early = line + 1;
    }
    return window;
}

int32_t chase_least_leeway(beam_t beam, step_times_list_t steps) {
    const beam_window_t window = usual_window(beam, steps);
    int32_t least = INT32_MAX;
    for (const step_times_t *step = steps.items; step < steps.items + steps.count; step++) {
        const leeway_t leeway = sure_leeway(&window, step);
        least = step->recolors ? least : MIN(least, leeway.room - leeway.need);
    }
    return least;
}

size_t chase_fitting(arena_t *arena, beam_t beam, step_times_list_t steps, int32_t spare) {
    const beam_window_t window = usual_window(beam, steps);
    const uint32_t *lags = chase_lags(arena, beam, steps);
    size_t fitting = 0;
    for (size_t i = 0; i < steps.count; i++) {
        const leeway_t leeway = sure_leeway(&window, &steps.items[i]);
        fitting += leeway.room - leeway.need >= spare && lags[i] == 0;
    }
    return fitting;
}

// Narrows the range to the delays with which the step fits, if there are any.
static void narrow(delay_range_t *range, leeway_t leeway) {
    const int32_t least = MAX(leeway.need, (int32_t)range->least),
                  most = MIN(leeway.room, (int32_t)range->most);
    if (least <= most)
        *range = (delay_range_t){(uint32_t)least, (uint32_t)most};
}

const delay_range_t *chase_delays(arena_t *arena, const beam_t beams[VIDEO_COUNT], step_times_list_t steps,
                                  size_t slots, bool pal_only) {
    uint32_t max_cycles = UINT32_MAX;
    for (video_t video = 0; video < VIDEO_COUNT; video++) {
        const beam_t beam = beams[video];
        max_cycles = MIN(max_cycles, beam_step_cycles(beam, chase_frames(beam, steps)) - MAX_ROUNDING_CYCLES);
    }
    delay_range_t *ranges = ARENA_NEW(arena, delay_range_t, slots);
    for (size_t slot = 0; slot < slots; slot++)
        ranges[slot].most = max_cycles;
    const step_times_t *end = steps.items + steps.count;
    const uint32_t *lags = chase_lags(arena, beams[VIDEO_PAL], steps);
    for (const step_times_t *step = steps.items; step < end; step++)
        if (!step->recolors)
            ranges[step->slot].most =
                MIN(ranges[step->slot].most, lags[step - steps.items] ? 0 : spare_cycles(step, max_cycles));

    for (video_t video = 0; video <= (pal_only ? VIDEO_PAL : VIDEO_NTSC); video++) {
        const beam_window_t *windows = all_windows(arena, beams[video]);
        const beam_window_t *window = &windows[best_line(windows, steps, max_cycles)];
        for (const step_times_t *step = steps.items; step < end; step++)
            if (!step->recolors)
                narrow(&ranges[step->slot], leeway_in(window, step));
    }

    // No step is to wait so much longer than it must that it becomes the slowest, or slower still.
    uint32_t slowest = 0;
    for (const step_times_t *step = steps.items; step < end; step++)
        slowest = MAX(slowest, step->recolors ? 0 : step->cycles + ranges[step->slot].least);
    for (const step_times_t *step = steps.items; step < end; step++) {
        delay_range_t *range = &ranges[step->slot];
        range->most = step->recolors ? range->least : MIN(range->most, slowest - step->cycles);
    }
    return ranges;
}

int32_t chase_line(arena_t *arena, beam_t beam, step_times_list_t steps) {
    const uint32_t best = best_line(all_windows(arena, beam), steps, 0);
    return best > 0 ? EARLIEST_LINE + (int32_t)best : chase_least_torn_line(arena, beam, steps);
}

// The windows of one call, from the frame that it comes in to the last that a step can reach.
typedef struct {
    beam_window_t *items;
    int32_t count;
} window_series_t;

static window_series_t series_for(arena_t *arena, beam_t beam, step_times_list_t steps) {
    uint32_t latest = 0;
    for (const step_times_t *step = steps.items; step < steps.items + steps.count; step++)
        latest = MAX(latest, step->cycles);
    const uint32_t count = beam_frames(beam, latest) + 3;
    return (window_series_t){ARENA_NEW(arena, beam_window_t, count), (int32_t)count};
}

static uint32_t count_torn(window_series_t windows, beam_t beam, int32_t line, step_times_list_t steps) {
    const int32_t lines = (int32_t)video_standards[beam.video].lines;
    for (int32_t frame = 0; frame < windows.count; frame++)
        windows.items[frame] =
            beam_window(beam, (int32_t)chase_raster_line(beam.video, line) + (1 - frame) * lines);
    uint32_t torn = 0;
    for (const step_times_t *step = steps.items; step < steps.items + steps.count; step++) {
        // The last window that opens before every write, and the first that closes after them all.
        int32_t before = windows.count - 1, after = 0;
        for (size_t part = 0; part < BEAM_PARTS; part++) {
            const write_times_t writes = step->writes[part];
            if (writes.last == 0)
                continue;
            while (before > 0 && windows.items[before].opens[part] > (int32_t)writes.first)
                before--;
            while (after < windows.count && windows.items[after].closes[part] < (int32_t)writes.last)
                after++;
        }
        torn += step->recolors ? 0 : (uint32_t)MAX(after - before, 0);
    }
    return torn;
}

uint32_t chase_torn_frames(arena_t *arena, beam_t beam, int32_t line, step_times_list_t steps) {
    return count_torn(series_for(arena, beam, steps), beam, line, steps);
}

int32_t chase_least_torn_line(arena_t *arena, beam_t beam, step_times_list_t steps) {
    const window_series_t windows = series_for(arena, beam, steps);
    const int32_t lines = (int32_t)video_standards[beam.video].lines;
    uint32_t *torn = ARENA_NEW(arena, uint32_t, lines), fewest = UINT32_MAX;
    for (int32_t line = 0; line < lines; line++) {
        torn[line] = count_torn(windows, beam, line, steps);
        fewest = MIN(fewest, torn[line]);
    }
    // It goes round twice, since a run of lines may pass the top of the frame.
    int32_t middle = 0;
    for (int32_t line = 0, run = 0, longest = 0; line < 2 * lines; line++) {
        run = torn[line % lines] == fewest ? run + 1 : 0;
        middle = run > longest ? line - run / 2 : middle;
        longest = MAX(longest, run);
    }
    return middle % lines - lines;
}

void step_times_delay(step_times_t *step, uint32_t least, uint32_t most) {
    for (write_times_t *writes = step->writes; writes < step->writes + BEAM_PARTS; writes++)
        if (writes->last > 0)
            *writes = (write_times_t){writes->first + least, writes->last + most};
    step->cycles += most;
}
