#include "torque/import/cue.h"

#include "torque/engine/engine.h"
#include "torque/import/round.h"

#include <strings.h>

#define HOUR 3600.0        // a lifetime this long is meant as no end
#define NEVER_STOPS (-1e9) // as a stop time: effects with no lifetime of their own do not play
#define ENDLESS_LOOPS_FOR 4.0
enum { CUE_WORK = 1536, EXPLOSION_EMITTERS = 4, SUB_EXPLOSIONS = 5, DEBRIS_TRAILS = 2 };

// Effects that have no lifetime run from `start` until `stop`.
typedef struct {
    double start, stop;
} play_span_t;

static void play(importer_t *importer, datablock_t block, play_span_t span);
static void play_children(importer_t *importer, cue_t *cue);

bool kind_is_visible(class_kind_t kind) {
    return class_is_emitter(kind) || class_is_glow(kind) || kind == CLASS_DEBRIS;
}

bool cue_is_visible(const cue_t *cue) {
    return (cue->is_marker || kind_is_visible(datablock_kind(cue->effect))) && cue->end > cue->start;
}

bool cue_is_detached(const cue_t *cue) {
    const class_kind_t kind = datablock_kind(cue->effect);
    return kind == CLASS_DEBRIS || kind == CLASS_EXPLOSION || kind == CLASS_PROJECTILE ||
           kind == CLASS_MISSILE;
}

double emitter_period(datablock_t emitter) {
    return fmax(datablock_integer(emitter, "ejectionPeriodMS"), 1) / 1000;
}

range_t debris_life_range(datablock_t debris) {
    const range_t life = engine_debris_life(
        (varied_t){datablock_number(debris, "lifetime"), datablock_number(debris, "lifetimeVariance")});
    return round_range(MAX(life.low, 0), life.high);
}

place_t cue_place(const cue_t *cue) {
    const object_t *object = cue->wrapper.object ? cue->wrapper.object : cue->effect.object;
    return object ? object->place : NOWHERE;
}

static bool within_budget(const importer_t *importer) {
    return script_spend(importer->script, 64);
}

static cue_t *add_cue(importer_t *importer, datablock_t effect, play_span_t span) {
    cue_t *cue = ARENA_NEW(importer->arena, cue_t, 1);
    script_spend(importer->script, CUE_WORK);
    *cue = (cue_t){.name = effect.object ? effect.object->name : "",
                   .effect = effect,
                   .wrapper = {.script = importer->script},
                   .clock_start = span.start,
                   .start = span.start,
                   .end = span.stop};
    ARRAY_PUSH(importer->arena, &importer->cues, cue);
    return cue;
}

// Plays what the field names at the place of `leader`. Returns NULL if it names nothing.
static cue_t *follow(importer_t *importer, cue_t *leader, const char *field, class_kind_t kind,
                     play_span_t span) {
    const class_kind_t last = kind == CLASS_EMITTER ? CLASS_PATH_EMITTER : kind;
    const datablock_t effect = datablock_link(leader->effect, field, kind, last);
    if (!effect.object)
        return NULL;
    cue_t *cue = add_cue(importer, effect, span);
    cue->position.cue = leader;
    play_children(importer, cue);
    return cue;
}

static void add_trail(importer_t *importer, cue_t *leader, const char *field) {
    leader->has_followers |= *datablock_text(leader->effect, field) != 0;
    cue_t *trail = follow(importer, leader, field, CLASS_EMITTER, (play_span_t){leader->start, leader->end});
    if (trail)
        trail->is_trail = true;
}

static void play_explosion(importer_t *importer, cue_t *cue) {
    const datablock_t explosion = cue->effect;
    const double start = cue->start + datablock_integer(explosion, "delayMS") / 1000.0;
    const play_span_t span = {start, start + datablock_integer(explosion, "lifetimeMS") / 1000.0};
    datablock_warn_of_unsupported(explosion);
    cue->end = ENDLESS;
    cue_t *burst = follow(importer, cue, "particleEmitter", CLASS_EMITTER, (play_span_t){start, start + 0.1});
    if (burst)
        burst->explosion = explosion;
    for (uint32_t i = 0; i < EXPLOSION_EMITTERS; i++)
        follow(importer, cue, datablock_item(explosion, "emitter", i), CLASS_EMITTER, span);
    cue_t *debris = follow(importer, cue, "debris", CLASS_DEBRIS, (play_span_t){start, ENDLESS});
    if (debris) {
        debris->explosion = explosion;
        debris->position.point.z = 0.5;
    }
    for (uint32_t i = 0; i < SUB_EXPLOSIONS; i++)
        follow(importer, cue, datablock_item(explosion, "subExplosion", i), CLASS_EXPLOSION, span);
}

static void play_list(importer_t *importer, datablock_t block, const char *list, play_span_t span) {
    for (size_t i = 0; i < block.object->members.count && within_budget(importer); i++) {
        const effect_entry_t *member = &block.object->members.items[i];
        if (strcasecmp(member->list, list) == 0)
            play(importer, datablock_follow(block, member->name, member->place, CLASS_WRAPPER, CLASS_GROUP),
                 span);
    }
}

typedef struct {
    const char *list, *duration, *loops;
} phrase_fields_t;

// A length that only the running game knows is taken to be endless.
static double phrase_length(datablock_t block, const char *field) {
    const double length = datablock_number(block, field);
    const bool unknown = length == 0 && datablock_is_substituted(block, field);
    return length < 0 || length >= HOUR || unknown ? ENDLESS : length;
}

// A phrase is AFX's list of effects with a duration and a number of loops. Returns the time at which it ends;
// an endless one counts as lasting a few seconds.
static double play_phrase(importer_t *importer, datablock_t block, phrase_fields_t fields, double start) {
    const double length = phrase_length(block, fields.duration);
    double loops = datablock_integer(block, fields.loops);
    if (length == 0 || length == ENDLESS)
        loops = 1;
    else if (loops < 0)
        loops = ceil(ENDLESS_LOOPS_FOR / length);
    double time = start;
    for (uint32_t i = 0; i < MAX(loops, 1) && time < IMPORT_LONGEST && within_budget(importer); i++) {
        play_list(importer, block, fields.list, (play_span_t){time, time + length});
        time += length;
    }
    return length == ENDLESS ? start + ENDLESS_LOOPS_FOR : time;
}

static const phrase_fields_t effectron_fields = {"addEffect", "duration", "numLoops"};

static void end_by(cue_t *cue, double life) {
    cue->end = MIN(cue->end, cue->start + life);
}

// Adds what the cue's effect itself starts, and ends the cue when the effect ends of its own accord.
static void play_children(importer_t *importer, cue_t *cue) {
    const datablock_t effect = cue->effect;
    const class_kind_t kind = datablock_kind(effect);
    if (importer->depth >= IMPORT_MAX_DEPTH || !within_budget(importer))
        return;
    importer->depth++;
    if (class_is_emitter(kind) && datablock_integer(effect, "lifetimeMS") > 0) {
        // Its own lifetime counts from its first birth.
        end_by(cue, emitter_period(effect) + datablock_integer(effect, "lifetimeMS") / 1000.0);
    } else if (kind == CLASS_DEBRIS) {
        end_by(cue, debris_life_range(effect).high);
        for (uint32_t i = 0; i < DEBRIS_TRAILS; i++)
            add_trail(importer, cue, datablock_item(effect, "emitters", i));
    } else if (kind == CLASS_PROJECTILE || kind == CLASS_MISSILE) {
        end_by(cue, datablock_integer(effect, "lifetime") / 1000.0);
        add_trail(importer, cue, "particleEmitter");
    } else if (kind == CLASS_EXPLOSION) {
        play_explosion(importer, cue);
    } else if (kind == CLASS_PHRASE) { // it waits for a trigger, which here comes at once
        if (strcasecmp(datablock_text(effect, "phraseType"), "continuous") == 0)
            play_list(importer, effect, "addEffect", (play_span_t){cue->start, cue->end});
        else
            play_phrase(importer, effect, effectron_fields, cue->start);
    }
    importer->depth--;
}

static anchor_t anchor_in(datablock_t wrapper, const char *first, const char *second) {
    const char *constraint = datablock_text(wrapper, first);
    if (!*constraint)
        constraint = datablock_text(wrapper, second);
    return (anchor_t){.constraint = *constraint ? constraint : NULL};
}

// The fade-out comes after the lifetime.
static void time_wrapper(cue_t *cue, play_span_t span) {
    const datablock_t wrapper = cue->wrapper;
    const double bias = datablock_number(wrapper, "lifetimeBias");
    const double life = datablock_number(wrapper, "lifetime") * bias;
    cue->clock_start = span.start + datablock_number(wrapper, "delay");
    cue->start = MAX(cue->clock_start, span.start);
    cue->fade_in = MIN(datablock_number(wrapper, "fadeInTime") * bias, HOUR);
    cue->fade_out = MIN(datablock_number(wrapper, "fadeOutTime") * bias, HOUR);
    // A detached effect ends by itself. An effect whose lifetime only the running game knows ends with its
    // anchor.
    const bool ends_anyway = cue_is_detached(cue) || datablock_is_substituted(wrapper, "lifetime");
    if (life >= HOUR || (life < 0 && ends_anyway))
        cue->end = ENDLESS;
    else
        cue->end = (life < 0 ? span.stop : cue->clock_start + life) + cue->fade_out;
}

static void note_left_out(importer_t *importer, const char *class_name) {
    for (size_t i = 0; i < importer->left_out_count; i++)
        if (strcasecmp(importer->left_out[i], class_name) == 0)
            return;
    if (importer->left_out_count + 1 < COUNT_OF(importer->left_out))
        importer->left_out[importer->left_out_count++] = class_name;
}

// What the user asks for by name plays, even where the script switches it off.
static bool is_enabled(const importer_t *importer, datablock_t block, const char *field) {
    const char *wanted = importer->desc->effect;
    return (wanted && script_find(importer->script, wanted) == block.object) || datablock_flag(block, field);
}

static void play_wrapper(importer_t *importer, datablock_t wrapper, play_span_t span) {
    const datablock_t effect = datablock_link(wrapper, "effect", CLASS_OTHER, CLASS_SCALE);
    const class_kind_t kind = datablock_kind(effect);
    const char *label = datablock_text(wrapper, "effectName");
    // Sounds, lights and models matter only as anchors.
    if (kind == CLASS_OTHER && effect.object)
        note_left_out(importer, effect.object->class_name);
    if ((kind == CLASS_OTHER && !*label) || !is_enabled(importer, wrapper, "effectEnabled"))
        return;
    cue_t *cue = add_cue(importer, effect, span);
    cue->name = wrapper.object->name;
    cue->wrapper = wrapper;
    cue->label = *label ? label : NULL;
    cue->position = anchor_in(wrapper, "constraint", "posConstraint");
    cue->orientation = anchor_in(wrapper, "orientConstraint", "constraint");
    cue->aim = anchor_in(wrapper, "posConstraint2", "posConstraint2");
    time_wrapper(cue, span);
    play_children(importer, cue);
}

static void play_group(importer_t *importer, datablock_t group, play_span_t span) {
    if (!is_enabled(importer, group, "groupEnabled"))
        return;
    const int32_t count = datablock_integer(group, "count"), first = datablock_integer(group, "indexOffset");
    const bool indexed = datablock_flag(group, "assignIndices");
    for (int32_t i = 0; i < count && within_budget(importer); i++) {
        if (indexed)
            group.index = first + i;
        play_list(importer, group, "addEffect", span);
    }
}

static void play(importer_t *importer, datablock_t block, play_span_t span) {
    if (!block.object)
        return;
    block.copy = ++importer->copies;
    if (importer->depth >= IMPORT_MAX_DEPTH) {
        script_warn(importer->script, block.object->place,
                    "groups nest more than %d deep here; the rest is left out", IMPORT_MAX_DEPTH);
        return;
    }
    importer->depth++;
    (datablock_kind(block) == CLASS_GROUP ? play_group : play_wrapper)(importer, block, span);
    importer->depth--;
}

// Returns when the missile hits.
static double play_missile(importer_t *importer, datablock_t spell, datablock_t missile, double launch) {
    const double speed = datablock_number(missile, "muzzleVelocity");
    const play_span_t span = {launch, launch + TARGET_DISTANCE / MAX(speed, 1)};
    cue_t *cue = add_cue(importer, missile, span);
    cue->label = "#missile";
    cue->position.constraint = "caster.#center";
    cue->aim.constraint = "impactPoint";
    play_children(importer, cue);
    play_list(importer, spell, "addDeliveryEffect", span);
    return span.stop;
}

static void play_spell(importer_t *importer, datablock_t spell) {
    const phrase_fields_t casting = {"addCastingEffect", "castingDur", "numCastingLoops"},
                          delivery = {"addDeliveryEffect", "deliveryDur", "numDeliveryLoops"},
                          linger = {"addLingerEffect", "lingerDur", "numLingerLoops"};
    const double launch =
        play_phrase(importer, spell, casting, 0) + datablock_number(spell, "extraCastingTime");
    play_list(importer, spell, "addLaunchEffect", (play_span_t){launch, NEVER_STOPS});
    const datablock_t missile = datablock_link(spell, "missile", CLASS_MISSILE, CLASS_MISSILE);
    const double impact = missile.object ? play_missile(importer, spell, missile, launch)
                                         : play_phrase(importer, spell, delivery, launch);
    play_list(importer, spell, "addImpactEffect", (play_span_t){impact, NEVER_STOPS});
    play_phrase(importer, spell, linger, impact);
}

// An effectron that repeats for ever becomes a preset that loops.
static void play_effectron(importer_t *importer, datablock_t effectron) {
    const double length = phrase_length(effectron, "duration");
    if (datablock_integer(effectron, "numLoops") >= 0 || length < 0.001 || length > IMPORT_LONGEST) {
        play_phrase(importer, effectron, effectron_fields, 0);
        return;
    }
    const uint32_t rounds = (uint32_t)ceil(IMPORT_SHORTEST / length);
    importer->loop = rounds * length;
    for (uint32_t i = 0; i < rounds; i++)
        play_list(importer, effectron, "addEffect", (play_span_t){i * length, (i + 1) * length});
}

// A script with only moorings, as `firegen paths` writes, would show nothing, so each gets a visible trail.
static void add_markers(importer_t *importer) {
    const size_t count = importer->cues.count;
    for (size_t i = 0; i < count; i++)
        if (kind_is_visible(datablock_kind(importer->cues.items[i]->effect)))
            return;
    for (size_t i = 0; i < count; i++) {
        cue_t *mooring = importer->cues.items[i];
        if (datablock_kind(mooring->effect) != CLASS_MOORING)
            continue;
        cue_t *marker = add_cue(importer, (datablock_t){.script = importer->script},
                                (play_span_t){mooring->start, mooring->end});
        marker->name = "marker";
        marker->is_marker = true;
        marker->position.cue = mooring;
    }
}

void cues_play(importer_t *importer, datablock_t root) {
    const play_span_t whole = {0, ENDLESS};
    switch (datablock_kind(root)) {
    case CLASS_SPELL: play_spell(importer, root); break;
    case CLASS_EFFECTRON: play_effectron(importer, root); break;
    case CLASS_SELECTRON:
        play_phrase(importer, root, (phrase_fields_t){"addSelectEffect", "selectDur", "numSelectLoops"}, 0);
        play_phrase(importer, root, (phrase_fields_t){"addMainEffect", "mainDur", "numMainLoops"}, 0);
        break;
    case CLASS_GROUP:
    case CLASS_WRAPPER: play(importer, root, whole); break;
    default: play_children(importer, add_cue(importer, root, whole));
    }
    add_markers(importer);
}
