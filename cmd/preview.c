#include "base/platform.h"
#include "base/process.h"
#include "run/messages.h"
#include "run/signals.h"
#include "site/bookmark.h"
#include "site/folder.h"
#include "site/page.h"
#include "site/watch.h"

#include <string.h>
#include <time.h>

enum { POLL_MILLISECONDS = 15, FIRST_FRAMES = 6 };

typedef struct {
    size_t view;
    uint32_t first, count;
} frame_run_t;

typedef struct {
    run_t *run;
    const char *folder;
    arena_t *scratch;
    watch_t watch;
    bookmark_t *bookmark;
    uint64_t number;  // of the latest card
    card_t *pictured; // the latest that had no fault, or else the latest
    card_t *latest;
    arena_t *spare;       // for the next card; a latest card that is not pictured lives there
    bool measured, drawn; // of the pictured card
    frame_run_t drawing;  // what is left of the job in hand
} live_site_t;

static bool has_frame(const live_site_t *site, size_t view, uint32_t position) {
    const bool exists =
        file_exists(card_frame_path(site->scratch, site->pictured, site->folder, view, position));
    arena_reset(site->scratch);
    return exists;
}

static frame_run_t frame_on_show(const live_site_t *site) {
    bookmark_read(site->bookmark);
    const uint32_t place = site->bookmark->place;
    return (frame_run_t){MIN(place / CARD_MAX_FRAMES, site->pictured->views.count - 1),
                         MIN(place % CARD_MAX_FRAMES, site->pictured->selection.count - 1), 1};
}

// From the frame on show round its camera's loop, and then the other cameras. The count is 0 if none is
// missing.
static frame_run_t next_missing(const live_site_t *site) {
    const frame_run_t shown = frame_on_show(site);
    const size_t views = site->pictured->views.count, frames = site->pictured->selection.count;
    for (size_t i = 0; i < views * frames; i++) {
        frame_run_t run = {(shown.view + i / frames) % views, (uint32_t)((shown.first + i) % frames), 0};
        while (run.first + run.count < frames && !has_frame(site, run.view, run.first + run.count))
            run.count++;
        if (run.count > 0)
            return run;
    }
    return (frame_run_t){0};
}

// Stops a job for a newer preset, or for a frame that the page is waiting for and that the job will not reach
// soon.
static bool should_go_on(void *context) {
    live_site_t *site = context;
    const uint32_t reach = 2 * site->run->options->render.threads;
    const frame_run_t shown = frame_on_show(site);
    site->drawing.first++;
    const bool is_near = shown.view == site->drawing.view && shown.first + reach >= site->drawing.first &&
                         shown.first <= site->drawing.first + reach;
    return (is_near || has_frame(site, shown.view, shown.first)) && !watch_has_changed(&site->watch) &&
           !signals_interrupted();
}

static status_t draw(live_site_t *site, frame_run_t frames) {
    diag_t *diag = &site->pictured->member.diag;
    const size_t said = diag->messages.count;
    site->drawing = frames;
    const status_t status = card_draw(site->pictured, site->folder, frames.view, frames.first, frames.count,
                                      (render_job_t){.progress = should_go_on, .progress_context = site});
    if (diag->messages.count == said)
        return STATUS_OK; // done, or only stopped
    messages_print(diag, said, true);
    return status;
}

static status_t publish(const live_site_t *site, bool live) {
    diag_t *diag = site->run->diag;
    buffer_t card = {.arena = site->scratch}, update = {.arena = site->scratch},
             page = {.arena = site->scratch};
    page_add_card(site->pictured, site->latest, &card);
    page_write_update(buffer_text(&card), live, &update);
    TRY(file_write(site->scratch, site_path(site->scratch, site->folder, "update.js"), update.data,
                   update.size, diag));
    page_write(site->latest->title, buffer_text(&card), live, &page);
    TRY(file_write(site->scratch, site_page_path(site->scratch, site->folder), page.data, page.size, diag));
    arena_reset(site->scratch);
    return STATUS_OK;
}

// Makes the latest card. Its faults are for the page to show, so this fails only at the start, and only for
// what saving cannot mend.
static status_t load(live_site_t *site) {
    watch_settle(&site->watch);
    arena_reset(site->spare);
    const bool is_first = !site->pictured;
    card_t *card = card_create(site->run, site->spare, site->run->options->operands.items[0], ++site->number);
    run_t *run = &card->member.run;
    preset_desc_t desc;
    const status_t read = run_read_preset(run, card->title, &desc);
    const status_t status = read == STATUS_OK ? card_load(card, &desc, (optional_t){0}) : read;
    run_print_messages(run);
    if (is_first && (read != STATUS_OK || status == STATUS_BAD_USAGE))
        return status;
    for (size_t i = 0; i < run->inputs.count; i++)
        watch_add(&site->watch, run->inputs.items[i]);
    site->latest = card;
    if (status == STATUS_OK || is_first || site->pictured->views.count == 0) {
        site->spare = is_first ? arena_child(site->run->arena) : site->pictured->member.run.arena;
        site->pictured = card;
        site->measured = site->drawn = status != STATUS_OK;
    }
    return STATUS_OK;
}

static status_t show_latest(live_site_t *site) {
    const card_t *card = site->latest;
    TRY(publish(site, true));
    if (card->views.count == 0)
        return STATUS_OK;
    // Measuring takes a while, so the page gets a picture first. It may have played on since it told its
    // place.
    frame_run_t frames = frame_on_show(site);
    frames.count = MIN(FIRST_FRAMES, card->selection.count - frames.first);
    return draw(site, frames);
}

static status_t work(live_site_t *site) {
    if (watch_has_changed(&site->watch)) {
        TRY(load(site));
        return show_latest(site);
    }
    if (!site->measured) {
        site->measured = true;
        (void)card_measure(site->pictured); // what it finds is shown
        run_print_messages(&site->pictured->member.run);
        TRY(publish(site, true));
        return site_remove_frames(site->scratch, site->folder, site->pictured->number, site->run->diag);
    }
    if (!site->drawn) {
        const frame_run_t missing = next_missing(site);
        site->drawn = missing.count == 0;
        return site->drawn ? STATUS_OK : draw(site, missing);
    }
    bookmark_read(site->bookmark);
    platform_sleep(POLL_MILLISECONDS);
    return STATUS_OK;
}

static status_t announce(const live_site_t *site) {
    arena_t *arena = site->run->arena;
    const char *url = file_url(arena, site_page_path(arena, site->folder)),
               *line = arena_printf(arena, "%s\n", url);
    TRY(file_write(arena, "-", line, strlen(line), site->run->diag));
    if (platform_is_terminal(PLATFORM_OUTPUT))
        (void)process_open_in_browser(arena, site_page_path(arena, site->folder));
    return STATUS_OK;
}

static status_t run_preview(run_t *run) {
    const char *operand = run->options->operands.items[0];
    if (strcmp(operand, "-") == 0)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "preview watches a file, so it cannot read standard input; firegen gallery can");
    signals_defer();
    live_site_t *site = ARENA_NEW(run->arena, live_site_t, 1);
    // A browser may still hold frames from an earlier run, so no number is used twice.
    *site = (live_site_t){run,
                          run->options->output.path,
                          arena_child(run->arena),
                          .watch = {.arena = run->arena},
                          .spare = arena_child(run->arena),
                          .number = (uint64_t)time(NULL) * 1000};
    watch_add(&site->watch, operand);
    TRY(load(site));
    if (!site->folder)
        TRY(process_temporary_folder(run->arena, &site->folder, run->diag));
    TRY(run_claim(run, site_page_path(run->arena, site->folder)));
    TRY(site_create(run->arena, site->folder, run->diag));
    TRY(bookmark_create(run->arena, site->folder, &site->bookmark, run->diag));
    TRY(show_latest(site));
    TRY(announce(site));
    while (!signals_interrupted())
        TRY(work(site));
    return publish(site, false);
}

const command_t preview_command = {
    .id = COMMAND_PREVIEW,
    .name = "preview",
    .summary = "show a preset in the browser, and again whenever it is saved",
    .operands = TAKES_WATCHED_PRESET,
    .writes_folder = true,
    .examples =
        (const example_t[]){{"firegen preview flame", "Until Ctrl-C. To edit it, give a file of your own."},
                            {0}},
    .run = run_preview,
};
