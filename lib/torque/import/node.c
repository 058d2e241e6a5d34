#include "torque/import/node.h"

#include "base/escape.h"
#include "torque/import/round.h"

#include <string.h>

#define SAME_TIME 1e-4
enum { TIME_DECIMALS = 5, LONGEST_NAME = 80, NODE_WORK = 4096 };

reference_t *import_reference(importer_t *importer, const char *key) {
    reference_t *reference = name_table_find(&importer->made, key);
    if (!reference) {
        reference = ARENA_NEW(importer->arena, reference_t, 1);
        name_table_set(importer->arena, &importer->made, key, reference);
    }
    return reference;
}

// An identifier has no hyphen, so a numbered name cannot clash with one that is asked for later.
const char *import_name(importer_t *importer, const char *kind, const char *wanted) {
    arena_t *arena = importer->arena;
    const char *name = escape_identifier(arena, arena_strndup(arena, *wanted ? wanted : kind, LONGEST_NAME));
    const char *key = arena_printf(arena, "%s %s", kind, name);
    uint32_t *uses = name_table_find(&importer->taken, key);
    if (!uses) {
        uses = ARENA_NEW(arena, uint32_t, 1);
        name_table_set(arena, &importer->taken, key, uses);
    }
    return ++*uses > 1 ? arena_printf(arena, "%s-%u", name, *uses) : name;
}

// Text that is equal for settings that a preset would write alike.
static const char *settings_text(importer_t *importer, const value_type_t *type, const void *settings) {
    arena_t *scratch = arena_child(importer->arena);
    char *json = cJSON_PrintUnformatted(preset_write(scratch, TARGET_PARTICLES, NULL, type, settings));
    const char *text = script_printf(importer->script, "%s", json);
    script_spend(importer->script, NODE_WORK + 16 * strlen(json));
    cJSON_free(json);
    arena_reset(scratch);
    return text;
}

reference_t import_path(importer_t *importer, const char *name, path_settings_t path) {
    reference_t *reference = import_reference(importer, settings_text(importer, &path_type, &path));
    if (!reference->name) {
        path.origin.name = import_name(importer, "path", name);
        *reference = (reference_t){path.origin.name, (uint32_t)importer->paths.count};
        ARRAY_PUSH(importer->arena, &importer->paths, path);
    }
    return *reference;
}

node_t *node_create(importer_t *importer, effect_kind_t kind, const cue_t *cue) {
    node_t *node = ARENA_NEW(importer->arena, node_t, 1);
    script_spend(importer->script, NODE_WORK);
    *node = (node_t){.start = cue->start, .end = cue->end, .cue = cue};
    preset_defaults(importer->arena, &effect_type, kind, &node->settings);
    return node;
}

static bool is_copy(importer_t *importer, const node_t *node, const node_t *twin) {
    const effect_kind_t type = node->settings.type;
    if ((type != EFFECT_EMITTER && type != EFFECT_GLOW) || twin->cue->name != node->cue->name ||
        twin->start != node->start || twin->end != node->end)
        return false;
    effect_settings_t single = twin->settings;
    single.name = NULL;
    single.count = 1;
    return strcmp(settings_text(importer, &effect_type, &single),
                  settings_text(importer, &effect_type, &node->settings)) == 0;
}

void node_adopt(importer_t *importer, node_t *parent, node_t *child) {
    node_t *last = parent->children.count ? parent->children.items[parent->children.count - 1] : NULL;
    if (last && is_copy(importer, child, last)) {
        last->settings.count++;
        return;
    }
    child->parent = parent;
    child->settings.name = import_name(importer, effect_kind_names[child->settings.type], child->cue->name);
    ARRAY_PUSH(importer->arena, &parent->children, child);
}

// An effect that ends when it would by default gets no "life" key. Debris sets its own times.
static void set_times(const node_t *node, effect_settings_t *effect) {
    const double delay = round_number(MAX(node->start - node->parent->start, 0), TIME_DECIMALS);
    const double life = round_number(node->end - node->start, TIME_DECIMALS);
    const bool ends_with_route = node->route && node->route->loop == LOOP_CONSTANT;
    const double usual_end = ends_with_route ? node->start + node->route->duration : node->parent->end;
    effect->delay = (range_t){delay, delay};
    effect->life = (range_t){life, life};
    effect->has_life = fabs(node->end - usual_end) > SAME_TIME;
}

effect_list_t node_effects(importer_t *importer, const node_t *node) {
    effect_settings_t *effects = ARENA_NEW(importer->arena, effect_settings_t, node->children.count);
    for (size_t i = 0; i < node->children.count; i++) {
        const node_t *child = node->children.items[i];
        effects[i] = child->settings;
        effects[i].effects = node_effects(importer, child);
        if (effects[i].type != EFFECT_DEBRIS)
            set_times(child, &effects[i]);
    }
    return (effect_list_t){effects, node->children.count};
}
