#include "run/progress.h"
#include "run/signals.h"
#include "site/folder.h"
#include "site/page.h"

typedef struct {
    run_t *run;
    const char *draft; // where the frames are drawn
    buffer_t cards;
    uint32_t count, faulty;
    status_t status; // of the presets, which stops nothing
} gallery_t;

static status_t draw_card(const gallery_t *gallery, card_t *card) {
    progress_t progress = progress_start((uint64_t)card->views.count * card->selection.count,
                                         gallery->run->options->common.quiet);
    status_t status = STATUS_OK;
    for (size_t i = 0; i < card->views.count && status == STATUS_OK; i++)
        status = card_draw(card, gallery->draft, i, 0, card->selection.count,
                           (render_job_t){.progress = progress_advance, .progress_context = &progress});
    progress_end(&progress);
    return status;
}

// `status` is that of loading the preset. Fails only if the frames cannot be written.
static status_t add_card(gallery_t *gallery, card_t *card, const char *operand, status_t status) {
    if (status == STATUS_OK)
        status = card_measure(card);
    const status_t drawn = draw_card(gallery, card);
    buffer_t html = {.arena = card->member.run.arena};
    page_add_card(card, card, &html);
    buffer_append(&gallery->cards, html.data, html.size);
    batch_member_finish(gallery->run, &card->member, operand, status);
    run_print_messages(gallery->run);
    gallery->status = batch_status(gallery->status, status);
    gallery->count++;
    gallery->faulty += status != STATUS_OK;
    return drawn;
}

static status_t add_preset(gallery_t *gallery, arena_t *arena, const char *operand) {
    const pair_t seeds = gallery->run->options->particle_view.seeds;
    card_t *reader = card_create(gallery->run, arena, operand, 0);
    preset_desc_t desc;
    const status_t status = run_read_preset(&reader->member.run, operand, &desc);
    if (status != STATUS_OK)
        return add_card(gallery, reader, operand, status);
    arena_t *scratch = arena_child(arena);
    for (uint64_t seed = seeds.first; seed <= seeds.second; seed++) {
        const char *title =
            seeds.given ? arena_printf(scratch, "%s, seed %u", desc.name, (uint32_t)seed) : desc.name;
        card_t *card = card_create(gallery->run, scratch, title, gallery->count + 1);
        for (size_t i = 0; i < reader->member.run.inputs.count; i++)
            ARRAY_PUSH(scratch, &card->member.run.inputs, reader->member.run.inputs.items[i]);
        TRY(add_card(gallery, card, operand,
                     card_load(card, &desc, (optional_t){seeds.given, (uint32_t)seed})));
        arena_reset(scratch);
    }
    return STATUS_OK;
}

// The page is written in full before an earlier gallery is touched, which then takes only renaming.
static status_t replace_site(gallery_t *gallery, const char *path) {
    const run_t *run = gallery->run;
    const char *title =
        arena_printf(run->arena, "%u preview%s%s", gallery->count, gallery->count == 1 ? "" : "s",
                     gallery->faulty ? arena_printf(run->arena, ", %u with faults", gallery->faulty) : "");
    buffer_t page = {.arena = run->arena};
    page_write(title, buffer_text(&gallery->cards), false, &page);
    output_file_t *file;
    TRY(output_open(run->arena, path, &file, run->diag));
    TRY(output_write(file, page.data, page.size, run->diag));
    TRY(output_close(file, run->diag));
    if (signals_interrupted())
        return STATUS_IO;
    TRY(site_take_frames(run->arena, run->options->output.path, gallery->draft, run->diag));
    return output_commit(file, run->diag);
}

static status_t run_gallery(run_t *run) {
    const options_t *options = run->options;
    const char *folder = options->output.path, *page = site_page_path(run->arena, folder);
    gallery_t gallery = {run, .cards = {.arena = run->arena}};
    signals_defer();
    TRY(run_claim(run, page));
    TRY(site_create(run->arena, folder, run->diag));
    TRY(site_create_draft(run->arena, folder, &gallery.draft, run->diag));
    arena_t *scratch = arena_child(run->arena);
    for (size_t i = 0; i < options->operands.count; i++) {
        TRY(add_preset(&gallery, scratch, options->operands.items[i]));
        arena_reset(scratch);
    }
    // Warnings under --strict are shown as faults are, but files that clash stop the run.
    const status_t approval = run_approve(run);
    if (approval == STATUS_BAD_USAGE)
        return approval;
    TRY(replace_site(&gallery, page));
    return status_first(gallery.status, approval);
}

const command_t gallery_command = {
    .id = COMMAND_GALLERY,
    .name = "gallery",
    .summary = "write a web page with a moving preview and the figures of each preset",
    .operands = TAKES_PRESETS,
    .needs_output = true,
    .writes_folder = true,
    .examples =
        (const example_t[]){{"firegen gallery gumbo flame -o site", "Two fires; open site/index.html."},
                            {"firegen gallery pyre --seeds 1-4 -o seeds", "Four seeds to choose from."},
                            {0}},
    .run = run_gallery,
};
