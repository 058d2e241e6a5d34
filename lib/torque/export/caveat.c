#include "torque/export/exporter.h"

#include <string.h>

enum { MAX_NAMED = 4 };

void export_caveat(exporter_t *exporter, bool applies, const origin_t *origin, const char *key,
                   const char *text) {
    if (!applies)
        return;
    size_t index = 0;
    while (index < exporter->caveats.count && strcmp(exporter->caveats.items[index].text, text) != 0)
        index++;
    if (index == exporter->caveats.count)
        ARRAY_PUSH(exporter->arena, &exporter->caveats, (caveat_t){.text = text});
    caveat_t *caveat = &exporter->caveats.items[index];
    const place_t place = key ? place_key(exporter->arena, origin->place, key) : origin->place;
    for (size_t i = 0; i < caveat->places.count; i++)
        if (strcmp(caveat->places.items[i].key, place.key) == 0)
            return;
    // One more than are named is enough to know that there are others.
    if (caveat->places.count <= MAX_NAMED)
        ARRAY_PUSH(exporter->arena, &caveat->places, place);
}

void export_warn_of_caveats(const exporter_t *exporter) {
    for (size_t i = 0; i < exporter->caveats.count; i++) {
        const caveat_t *caveat = &exporter->caveats.items[i];
        buffer_t others = {.arena = exporter->arena};
        for (size_t j = 1; j < MIN(caveat->places.count, MAX_NAMED); j++)
            buffer_printf(&others, "%s%s", j == 1 ? "\nalso " : ", ", caveat->places.items[j].key);
        diag_warn(exporter->diag, caveat->places.items[0], "%s%s%s", caveat->text, buffer_text(&others),
                  caveat->places.count > MAX_NAMED ? " and others" : "");
    }
}
