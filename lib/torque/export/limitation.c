#include "torque/export/limitation.h"

#include <string.h>

enum { MAX_NAMED = 4 };

void limitation_note(exporter_t *exporter, bool applies, const origin_t *origin, const char *key,
                     const char *text) {
    if (!applies)
        return;
    size_t index = 0;
    while (index < exporter->limitations.count && strcmp(exporter->limitations.items[index].text, text) != 0)
        index++;
    if (index == exporter->limitations.count)
        ARRAY_PUSH(exporter->arena, &exporter->limitations, (limitation_t){.text = text});
    limitation_t *limitation = &exporter->limitations.items[index];
    const place_t place = key ? place_key(exporter->arena, origin->place, key) : origin->place;
    for (size_t i = 0; i < limitation->places.count; i++)
        if (strcmp(limitation->places.items[i].key, place.key) == 0)
            return;
    // A warning names MAX_NAMED places. One more is kept, to tell whether there are others.
    if (limitation->places.count <= MAX_NAMED)
        ARRAY_PUSH(exporter->arena, &limitation->places, place);
}

void limitations_warn(const exporter_t *exporter) {
    for (size_t i = 0; i < exporter->limitations.count; i++) {
        const limitation_t *limitation = &exporter->limitations.items[i];
        buffer_t others = {.arena = exporter->arena};
        for (size_t j = 1; j < MIN(limitation->places.count, MAX_NAMED); j++)
            buffer_printf(&others, "%s%s", j == 1 ? "\nalso " : ", ", limitation->places.items[j].key);
        diag_warn(exporter->diag, limitation->places.items[0], "%s%s%s", limitation->text,
                  buffer_text(&others), limitation->places.count > MAX_NAMED ? " and others" : "");
    }
}
