#include "c64/model/music.h"

enum {
    LOWER_BORDER = 251,
    CALL_CYCLES = 140, // that the PRG's interrupts add to each call
};

static status_t reserve_memory(arena_t *arena, const tune_t *tune, memory_settings_t *memory, place_t blame,
                               diag_t *diag) {
    const size_t given = memory->reserve.count, count = given + tune->spans.count;
    if (count > RESERVE_MAX_RANGES)
        return diag_error(diag, blame,
                          "with the tune's %zu there are %zu reserved ranges, and the limit is %d",
                          tune->spans.count, count, RESERVE_MAX_RANGES);
    address_range_t *ranges = ARENA_NEW(arena, address_range_t, count);
    for (size_t i = 0; i < count; i++)
        ranges[i] = i < given ? memory->reserve.items[i]
                              : (address_range_t){tune->spans.items[i - given].first,
                                                  tune->spans.items[i - given].end - 1};
    memory->reserve.items = ranges;
    memory->reserve.count = count;
    memory->tune_ranges = tune->spans.count;
    return STATUS_OK;
}

static status_t add_load(const tune_t *tune, host_settings_t *host, place_t blame, diag_t *diag) {
    const uint32_t cycles = tune->frame_cycles + tune->frame_calls * CALL_CYCLES;
    if (host->cycles + cycles > HOST_MAX_CYCLES)
        return diag_error(diag, blame, "the tune takes up to %u cycles a frame, and a fire can spare %u",
                          cycles, HOST_MAX_CYCLES - host->cycles);
    if (!host->has_line)
        host->line = LOWER_BORDER;
    host->has_line = tune->once_a_frame && (host->has_line || host->cycles == 0);
    host->cycles += cycles;
    return STATUS_OK;
}

status_t music_build(preset_t *preset, c64_settings_t *settings, const tune_t **tune, diag_t *diag) {
    const music_settings_t *music = &settings->music;
    if (!music->file)
        return STATUS_OK;
    arena_t *arena = preset->arena;
    const place_t place = place_key(arena, settings->origin.place, "music");
    buffer_t file = {.arena = arena};
    tune_t *built = ARENA_NEW(arena, tune_t, 1);
    TRY(preset_read_file(preset, music->file, place, &file, diag));
    TRY(psid_parse(&file, music->file, place, &built->psid, diag));
    built->subtune = music->subtune ? music->subtune : built->psid.first_subtune;
    if (built->subtune > built->psid.subtunes)
        return diag_error(diag, place_key(arena, place, "subtune"), "%s has no subtune %u; its last is %u",
                          music->file, built->subtune, built->psid.subtunes);
    TRY(tune_measure(arena, built, music->file, place, diag));
    if (built->psid.chips > 1)
        diag_warn(diag, place, "%s is for %u SID chips, and will sound wrong on a C64 with one", music->file,
                  built->psid.chips);
    if (built->varies_period)
        diag_warn(diag, place, "%s sets its own timer as it plays, so it will be 4%% %s", music->file,
                  built->psid.for_ntsc ? "slow on PAL" : "fast on NTSC");
    TRY(reserve_memory(arena, built, &settings->memory, place, diag));
    *tune = built;
    return add_load(built, &settings->host, place, diag);
}
