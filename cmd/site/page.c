#include "site/page.h"

#include "base/escape.h"
#include "preset/json.h"
#include "run/messages.h"

#include <string.h>

enum { MAX_MESSAGES = 50 };

// A line for each of the text's, less the indent that they share.
static void add_lines(const char *text, size_t indent, buffer_t *out) {
    while (*text) {
        text += MIN(strspn(text, " "), indent);
        const size_t length = strcspn(text, "\n");
        buffer_printf(out, "<span>%s</span>\n",
                      escape_xml(out->arena, arena_strndup(out->arena, text, length)));
        text += length + (text[length] != 0);
    }
}

static void add_messages(const card_t *card, bool errors, buffer_t *out) {
    const diag_t *diag = &card->member.diag;
    buffer_printf(out, "<div class=\"%s\"%s>", errors ? "faults" : "warnings",
                  errors ? " role=\"alert\"" : "");
    size_t count = 0;
    for (size_t i = 0; i < diag->messages.count; i++) {
        const message_t *message = &diag->messages.items[i];
        if ((message->severity == SEVERITY_ERROR) != errors || ++count > MAX_MESSAGES)
            continue;
        buffer_puts(out, "<pre>");
        add_lines(message_text(out->arena, message), 0, out);
        buffer_puts(out, "</pre>");
    }
    if (count > MAX_MESSAGES)
        buffer_printf(out, "<pre>and %zu more</pre>", count - MAX_MESSAGES);
    buffer_puts(out, "</div>\n");
}

// What the player needs to know.
static const char *describe_film(arena_t *arena, const card_t *card) {
    const frame_source_t *source = &card->views.items[0].frames;
    cJSON *film = json_own(arena, cJSON_CreateObject());
    cJSON_AddNumberToObject(film, "width", source->shape.width);
    cJSON_AddNumberToObject(film, "height", source->shape.height);
    cJSON_AddNumberToObject(film, "first", card->selection.first);
    cJSON_AddNumberToObject(film, "every", card->selection.step.numerator);
    cJSON_AddNumberToObject(film, "count", card->selection.count);
    cJSON_AddNumberToObject(film, "seconds",
                            render_frame_seconds(&(render_job_t){source, .selection = card->selection}));
    cJSON *cameras = cJSON_AddArrayToObject(film, "cameras");
    for (size_t i = 0; i < card->views.count; i++) {
        const char *name = card->views.items[i].labels.of[PLACEHOLDER_CAMERA];
        cJSON *camera = cJSON_CreateObject();
        cJSON_AddItemToArray(cameras, camera);
        cJSON_AddStringToObject(camera, "name", name ? name : "screen");
        cJSON_AddStringToObject(camera, "frames", card_frames_name(arena, card, i));
    }
    buffer_t text = {.arena = arena};
    json_print(film, &text);
    return buffer_text(&text);
}

static void add_picture(const card_t *card, buffer_t *out) {
    if (card->views.count == 0) {
        buffer_puts(out, "<div class=\"stage\"></div>\n");
        return;
    }
    const image_t *shape = &card->views.items[0].frames.shape;
    buffer_printf(out,
                  "<div class=\"stage\" data-film=\"%s\">"
                  "<img src=\"%s\" width=\"%u\" height=\"%u\" alt=\"\" loading=\"lazy\"></div>\n",
                  escape_xml(out->arena, describe_film(out->arena, card)),
                  card_frame_path(out->arena, card, ".", 0, card->selection.count / 3), shape->width,
                  shape->height);
}

void page_add_card(const card_t *pictured, const card_t *latest, buffer_t *cards) {
    const char *note =
        cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(pictured->member.run.preset.root, "note"));
    buffer_puts(cards, "<article>\n<div class=\"screen\">\n");
    add_picture(pictured, cards);
    add_messages(latest, true, cards);
    buffer_printf(cards, "</div>\n<div class=\"about\">\n<h2>%s</h2>\n<p>%s</p>\n",
                  escape_xml(cards->arena, latest->title), escape_xml(cards->arena, note ? note : ""));
    add_messages(latest, false, cards);
    buffer_puts(cards, "<pre class=\"figures\">");
    const buffer_t *figures = &pictured->figures;
    if (figures->size > 0)
        add_lines(arena_strndup(cards->arena, (const char *)figures->data, figures->size), 2, cards);
    buffer_puts(cards, "</pre>\n</div>\n</article>\n");
}

void page_write(const char *title, const char *cards, bool live, buffer_t *page) {
    title = escape_xml(page->arena, title);
    buffer_printf(page,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>%s - firegen</title>\n"
                  "<link rel=\"icon\" href=\"data:,\">\n" PAGE_STYLE "\n"
                  "<script defer src=\"" SITE_FOLDER "/player.js\"></script>\n%s"
                  "</head>\n<body>\n<header><h1>firegen</h1><p>%s</p></header>\n<main>\n%s</main>\n"
                  "</body>\n</html>\n",
                  title, live ? "<script defer src=\"" SITE_FOLDER "/live.js\"></script>\n" : "", title,
                  cards);
}

void page_write_update(const char *card, bool live, buffer_t *script) {
    cJSON *update = json_own(script->arena, cJSON_CreateObject());
    cJSON_AddStringToObject(update, "card", card);
    cJSON_AddBoolToObject(update, "live", live);
    buffer_puts(script, "takeUpdate(");
    json_print(update, script);
    buffer_puts(script, ");\n");
}
