#include "target/c64_module.h"

#include "c64/link/listing.h"
#include "c64/link/program.h"
#include "check/c64_budget.h"
#include "preset/json.h"

#include <stdio.h>

static status_t build(run_t *run, module_t *module) {
    return module_build(run->arena, run->model.fire, (module_desc_t){.level = run->options->c64_code.level},
                        module, run->diag);
}

// A copy of the fire without the preset's memory map, and unrolled by firegen, so that it fits if anything
// can.
static const fire_t *unconfined(arena_t *arena, const fire_t *fire) {
    c64_settings_t *settings = ARENA_NEW(arena, c64_settings_t, 1);
    *settings = *fire->settings;
    settings->memory = (memory_settings_t){0};
    settings->unroll = UNROLL_HOST;
    fire_t *copy = ARENA_NEW(arena, fire_t, 1);
    *copy = *fire;
    copy->settings = settings;
    return copy;
}

// The mean cycles of -O0, or 0 if its code fits no C64.
static uint32_t listing_cycles(run_t *run, const module_t *module) {
    module_t listing = *module;
    diag_t ignored = {.arena = run->arena};
    if (module->level != LEVEL_LISTING &&
        module_build(run->arena, unconfined(run->arena, module->fire),
                     (module_desc_t){.level = LEVEL_LISTING}, &listing, &ignored) != STATUS_OK)
        return 0;
    return listing.timing.mean;
}

static void report_region(cJSON *memory, const char *name, region_t region) {
    cJSON *object = cJSON_AddObjectToObject(memory, name);
    cJSON_AddNumberToObject(object, "first", region.first);
    cJSON_AddNumberToObject(object, "bytes", region.size);
}

static void report(cJSON *root, const module_t *module, uint32_t listing) {
    const step_timing_t *timing = &module->timing;
    cJSON_AddNumberToObject(root, "level", module->level);
    cJSON *cycles = cJSON_AddObjectToObject(root, "cycles");
    cJSON_AddNumberToObject(cycles, "least", timing->least);
    cJSON_AddNumberToObject(cycles, "mean", timing->mean);
    cJSON_AddNumberToObject(cycles, "slowest", timing->slowest);
    cJSON_AddNumberToObject(cycles, "worst", timing->worst);
    cJSON_AddNumberToObject(cycles, "steps", timing->steps);
    cJSON_AddBoolToObject(cycles, "exact", module->timed_exactly);
    cJSON_AddNumberToObject(cycles, "init", timing->init);
    cJSON_AddItemToObject(root, "ratio_to_O0",
                          listing ? json_rounded((double)listing / timing->mean, 3) : cJSON_CreateNull());
    for (video_t video = 0; video < VIDEO_COUNT; video++) {
        const module_pace_t *pace = &module->paces[video];
        const beam_t beam = {.video = video, .host = &module->fire->settings->host};
        cJSON *object = cJSON_AddObjectToObject(root, video_standards[video].key);
        cJSON_AddNumberToObject(object, "raster_lines", beam_lines(beam, timing->worst));
        cJSON_AddNumberToObject(object, "frames", pace->frames);
        cJSON_AddItemToObject(object, "steps_per_second", json_rounded(beam_rate(video, pace->frames), 2));
        cJSON_AddNumberToObject(object, "line", pace->line);
        cJSON_AddItemToObject(object, "late", json_rounded(pace->late, 4));
        cJSON_AddItemToObject(object, "torn", json_rounded(pace->torn, 4));
        cJSON_AddBoolToObject(object, "never_tears", pace->never_tears);
    }
    cJSON_AddNumberToObject(root, "bytes", module_bytes(module));
    cJSON *memory = cJSON_AddObjectToObject(root, "memory");
    report_region(memory, "zeropage", module->layout.zero_page);
    for (region_id_t id = 0; id < REGION_MAIN; id++)
        report_region(memory, region_names[id], layout_block(&module->layout, id, 1)->region);
    for (size_t i = 0; i < module->layout.block_count; i++) {
        const layout_block_t *block = &module->layout.blocks[i];
        char name[32];
        snprintf(name, sizeof name, "%s_%u", region_names[block->id], block->number);
        if (block->number > 1)
            report_region(memory, name, block->region);
    }
}

status_t c64_module_finish(run_t *run, const module_t *module) {
    if (run->options->c64_code.linker_config) {
        buffer_t config = {.arena = run->arena};
        listing_linker_config(module, &config);
        run_output_to(run, run->options->c64_code.linker_config, &config);
    }
    if (run->options->c64_code.labels) {
        buffer_t labels = {.arena = run->arena};
        listing_labels(module, &labels);
        run_output_to(run, run->options->c64_code.labels, &labels);
    }
    if (run->options->common.report)
        report(run->report, module, listing_cycles(run, module));
    return c64_budget_hold(run->arena, module, run->diag);
}

status_t c64_module_check(run_t *run, buffer_t *summary, buffer_t *code) {
    module_t module;
    TRY(build(run, &module));
    const uint32_t listing = listing_cycles(run, &module);
    listing_speed(&module, "  ", summary);
    if (listing > 0)
        buffer_printf(summary, "  -O%d is %.2f times as fast as -O0, whose mean is %u cycles\n",
                      (int)module.level, (double)listing / module.timing.mean, listing);
    buffer_printf(summary, "  %u bytes, and %u of zero page:\n", module_bytes(&module),
                  module.layout.zero_page.size);
    layout_print(&module.layout, "    ", summary);
    report(run->report, &module, listing);
    if (code)
        listing_source(&module, DIALECT_CA65, LITERALS_HEX, code);
    return c64_budget_hold(run->arena, &module, run->diag);
}

fraction_t c64_module_rate(run_t *run) {
    const video_t video = run->options->c64_view.video;
    const level_t level = run->options->c64_code.level;
    diag_t ignored = {.arena = run->arena};
    module_t program;
    // A fire that fits no C64 can still be previewed, at the rate of a full screen.
    const bool built = program_build(run->arena, run->model.fire, level, &program, &ignored) == STATUS_OK ||
                       program_build(run->arena, unconfined(run->arena, run->model.fire), level, &program,
                                     &ignored) == STATUS_OK;
    const uint32_t frames =
        built ? program.paces[video].frames : MAX(run->model.fire->settings->host.frames, 2);
    const video_standard_t *standard = &video_standards[video];
    return (fraction_t){standard->hertz, frames * standard->lines * standard->line_cycles};
}
