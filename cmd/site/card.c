#include "site/card.h"

#include "preset/json_locate.h"
#include "render/outputs.h"
#include "target/render_plan.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_PIXELS = 640 * 360, MAX_LOCATED = 200 };

card_t *card_create(const run_t *batch, arena_t *arena, const char *title, uint64_t number) {
    card_t *card = ARENA_NEW(arena, card_t, 1);
    *card = (card_t){.title = title, .number = number, .figures = {.arena = arena}};
    batch_member_start(batch, arena, &card->member);
    card->member.options.particle_view.seeds.given = false; // each seed is a card
    card->member.options.output.format = RENDER_APNG;       // so that a C64's frames get their rate
    return card;
}

static status_t with_lines(card_t *card, status_t status) {
    const diag_t *diag = &card->member.diag;
    for (; card->text && card->located < MIN(diag->messages.count, MAX_LOCATED); card->located++) {
        place_t *place = &diag->messages.items[card->located].place;
        if (!place->line && place->file && strcmp(place->file, card->member.run.preset.name) == 0)
            *place = json_locate(card->text, *place);
    }
    return status;
}

// Presets differ in length, so --frames is cut to each.
static void select_frames(card_t *card) {
    const render_options_t *options = &card->member.options.render;
    const uint32_t last = card->views.items[0].frames.count - 1;
    const pair_t asked = options->frames.given ? options->frames : (pair_t){.second = last};
    card->selection = selection_of_range(MIN(asked.first, last), MIN(asked.second, last), options->every);
    if (card->selection.count > CARD_MAX_FRAMES)
        diag_note(&card->member.diag, (place_t){.file = card->member.run.preset.name},
                  "the page shows the first %d of the %u frames; choose others with --frames or --every",
                  CARD_MAX_FRAMES, card->selection.count);
    card->selection.count = MIN(card->selection.count, CARD_MAX_FRAMES);
}

static status_t load(card_t *card, preset_desc_t desc, optional_t seed) {
    run_t *run = &card->member.run;
    text_list_t edits = {0};
    for (size_t i = 0; i < desc.edit_count; i++)
        ARRAY_PUSH(run->arena, &edits, desc.edits[i]);
    if (seed.given) {
        ARRAY_PUSH(run->arena, &edits, arena_printf(run->arena, "seed=%u", seed.value));
        cJSON_AddNumberToObject(run->report, "seed", seed.value);
    }
    desc.edits = edits.items;
    desc.edit_count = edits.count;
    const status_t opened = run_parse_preset(run, &desc);
    card->text = opened == STATUS_OK ? desc.text : NULL;
    TRY(opened);
    TRY(target_build(run));

    // The figures are those of the preset as it is, so only the views get the smaller model.
    run_t *shown = ARENA_NEW(run->arena, run_t, 1);
    *shown = *run;
    if (target_of(run)->shrink && !option_given(run->arena, run->options, "size"))
        target_of(run)->shrink(shown, MAX_PIXELS);
    target_view_list_t views = {0};
    const status_t status = target_of(run)->views(shown, 0, &views);
    run->inputs = shown->inputs;
    TRY(status);
    card->views = views;
    select_frames(card);
    return STATUS_OK;
}

status_t card_load(card_t *card, const preset_desc_t *desc, optional_t seed) {
    return with_lines(card, load(card, *desc, seed));
}

status_t card_measure(card_t *card) {
    run_t *run = &card->member.run;
    return with_lines(card, target_of(run)->check(run, &card->figures, NULL));
}

const char *card_frames_name(arena_t *arena, const card_t *card, size_t view) {
    return arena_printf(arena, SITE_FOLDER "/%" PRIu64 "-%zu-####.png", card->number, view);
}

static pattern_t frames_pattern(arena_t *arena, const card_t *card, const char *folder, size_t view) {
    return pattern_parse(arena, arena_printf(arena, "%s/%s", folder, card_frames_name(arena, card, view)));
}

const char *card_frame_path(arena_t *arena, const card_t *card, const char *folder, size_t view,
                            uint32_t position) {
    const pattern_t pattern = frames_pattern(arena, card, folder, view);
    return pattern_path(arena, &pattern, selection_frame(card->selection, position));
}

status_t card_draw(card_t *card, const char *folder, size_t view, uint32_t first, uint32_t count,
                   render_job_t job) {
    arena_t *scratch = arena_child(card->member.run.arena);
    const pattern_t pattern = frames_pattern(scratch, card, folder, view);
    job.source = &card->views.items[view].frames;
    job.selection = (frame_selection_t){selection_frame(card->selection, first), count, card->selection.step};
    job.threads = card->member.options.render.threads;
    job.compression = card->member.options.render.compression;
    const status_t status = render_sequence(scratch, &job, &pattern, &card->member.diag);
    arena_reset(scratch);
    return status;
}
