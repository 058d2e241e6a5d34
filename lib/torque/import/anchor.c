#include "torque/import/anchor.h"

#include "torque/import/cue.h"
#include "torque/import/motion.h"

#include <string.h>
#include <strings.h>

static const char *const target_names[] = {"target", "impactedObject", "impactPoint", "freeTarget"};

// The heights of a character's bones, by a word in their names.
static const struct {
    const char *word;
    double height;
} body[] = {{"Head", 1.8},   {"Foot", 0.1}, {"Toe", 0.1},   {"Hand", 1.2},
            {".#center", 1}, {".Bip", 1},   {".mount", 1.2}};

static const vec3_t camera_point = {0, -10, 2};

static bool starts_with(const char *text, const char *prefix) {
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_source(const char *constraint, const char *name) {
    return constraint && starts_with(constraint, name) && strchr(".", constraint[strlen(name)]);
}

// The label of the cue that the constraint names, or NULL if it names something in the scene.
static const char *label_in(script_t *script, const char *constraint) {
    if (is_source(constraint, "missile"))
        return "#missile";
    if (!constraint || !(starts_with(constraint, "#effect.") || starts_with(constraint, "#ghost.")))
        return NULL;
    const char *name = strchr(constraint, '.') + 1;
    return script_printf(script, "%.*s", (int)strcspn(name, "."), name);
}

static void look_up(importer_t *importer, anchor_t *anchor, const name_table_t *labels) {
    const char *label = anchor->cue ? NULL : label_in(importer->script, anchor->constraint);
    if (label)
        anchor->cue = name_table_find(labels, label);
}

// Copies of a group share names, so a name means the nearest earlier cue that has it, or else a later one.
static void link_cues(importer_t *importer) {
    name_table_t labels = {0};
    for (size_t i = 0; i < 2 * importer->cues.count; i++) {
        cue_t *cue = importer->cues.items[i % importer->cues.count];
        look_up(importer, &cue->position, &labels);
        look_up(importer, &cue->orientation, &labels);
        look_up(importer, &cue->aim, &labels);
        if (cue->label)
            name_table_set(importer->arena, &labels, cue->label, cue);
    }
}

static bool shows_at_caster(const cue_t *cue) {
    for (uint32_t depth = 0; cue->position.cue && depth < IMPORT_MAX_DEPTH; depth++)
        cue = cue->position.cue;
    return is_source(cue->position.constraint, "caster");
}

static vec3_t scene_point(const importer_t *importer, const char *constraint) {
    vec3_t point = is_source(constraint, "camera") ? camera_point : (vec3_t){0};
    for (size_t i = 0; i < COUNT_OF(target_names); i++)
        if (is_source(constraint, target_names[i]))
            point = importer->target;
    for (size_t i = 0; i < COUNT_OF(body); i++)
        if (strstr(constraint, body[i].word))
            return (vec3_t){point.x, point.y, body[i].height};
    if (is_source(constraint, "impactPoint") && importer->target.y > 0)
        point.z = 1; // where a missile hits
    return point;
}

static void resolve(importer_t *importer, cue_t *cue, uint32_t level);

// Returns whether what the anchor names exists.
static bool resolve_anchor(importer_t *importer, cue_t *cue, anchor_t *anchor, uint32_t level) {
    if (anchor->cue && level < IMPORT_MAX_DEPTH)
        resolve(importer, anchor->cue, level + 1);
    if (anchor->cue && anchor->cue->state == CUE_RESOLVED && anchor->cue->depth < IMPORT_MAX_DEPTH) {
        cue->depth = MAX(cue->depth, anchor->cue->depth + 1);
        return true;
    }
    if (anchor->cue) { // a circle of constraints, or too long a chain
        anchor->cue = NULL;
        return false;
    }
    if (label_in(importer->script, anchor->constraint))
        return false;
    if (anchor->constraint)
        anchor->point = scene_point(importer, anchor->constraint);
    return anchor->constraint || !cue->wrapper.object;
}

static void resolve(importer_t *importer, cue_t *cue, uint32_t level) {
    if (cue->state != CUE_NEW)
        return;
    cue->state = CUE_RESOLVING;
    resolve_anchor(importer, cue, &cue->orientation, level);
    resolve_anchor(importer, cue, &cue->aim, level);
    if (!resolve_anchor(importer, cue, &cue->position, level)) {
        script_warn(importer->script, cue_place(cue), "\"%.60s\" shows nothing, as in the engine: %s",
                    cue->name,
                    cue->position.constraint ? "the effect that it is constrained to does not play"
                                             : "it has no position constraint");
        cue->end = cue->start;
    }
    cue_t *leader = cue->position.cue;
    if (leader) {
        leader->has_followers = true;
        cue->start = MAX(cue->start, leader->start);
        if (cue->end > leader->end && !(cue_is_detached(cue) && cue->start <= leader->end)) {
            cue->end = leader->end;
            cue->fade_out = 0;
        }
    }
    if (cue->start >= IMPORT_LONGEST && cue->end > cue->start) {
        script_warn(importer->script, cue_place(cue),
                    "\"%.60s\" starts after the %g seconds that are imported, so it is left out", cue->name,
                    IMPORT_LONGEST);
        cue->end = cue->start;
    }
    cue_prepare(importer, cue);
    cue->state = CUE_RESOLVED;
}

void cues_anchor(importer_t *importer) {
    link_cues(importer);
    // With nothing to see at the caster, the target may as well be the origin.
    for (size_t i = 0; i < importer->cues.count; i++)
        if (cue_is_visible(importer->cues.items[i]) && shows_at_caster(importer->cues.items[i]))
            importer->target.y = TARGET_DISTANCE;
    for (size_t i = 0; i < importer->cues.count; i++)
        if (cue_is_visible(importer->cues.items[i]))
            resolve(importer, importer->cues.items[i], 0);
}
