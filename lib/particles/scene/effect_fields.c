// The keys of an effect.
#include "particles/scene/look_fields.h"

enum { DEFAULT_RATE = 10 };

static const char *const emitter_shapes[] = {"cone",   "disc", "vector", "path", "box",
                                             "sphere", "line", "image",  NULL};
static const char *const planes[] = {"upright", "ground", NULL};
static const char *const triggers[] = {"birth", "hit", "death", NULL};
static const char *const aims[] = {"direction", "outward", "tangent", NULL};
static const char *const distributions[] = {"even", "angle", "tangent", NULL};
static const char *const fade_targets[] = {"alpha", "color", "size", NULL};
static const char *const surfaces[] = {"earth", "rock", "masonry", NULL};
static const char *const solid_shapes[] = {"ground", "box", "cylinder", NULL};
const char *const effect_kind_names[] = {"emitter", "glow",  "debris", "solid",
                                         "mooring", "light", "ribbon", NULL};

#define IN(member) AT(effect_settings_t, member)
#define HAS(member) GIVEN(effect_settings_t, member)
#define IN_LOOK(member) .variants = VARIANT(EFFECT_GLOW) | VARIANT(EFFECT_RIBBON), IN(glow.member)
#define IN_SPRITE(member) .variants = VARIANT(EFFECT_GLOW), IN(glow.member)
#define RIBBON(member) .variants = VARIANT(EFFECT_RIBBON), IN(member)
#define GIVEN_LOOK(member) HAS(glow.member)
#define EMITTER(member) .variants = VARIANT(EFFECT_EMITTER), IN(emitter.member)
#define DEBRIS(member) .variants = VARIANT(EFFECT_DEBRIS), IN(debris.member)
#define SOLID(member) .variants = VARIANT(EFFECT_SOLID), IN(solid.member)
#define SURFACE(member) .variants = VARIANT(EFFECT_SOLID) | VARIANT(EFFECT_DEBRIS), IN(surface.member)
#define LIGHT(member) .variants = VARIANT(EFFECT_LIGHT), IN(light.member)
#define MOORING(member) .variants = VARIANT(EFFECT_MOORING), IN(mooring.member)
static const field_t effect_fields[] = {
    {"type", IN(type), CHOICE(effect_kind_names), .required = true, .doc = "The kind of effect."},
    {"name", IN(name), TEXT,
     .doc = "Picks the effect's random numbers, so that they stay the same when effects like it are added or "
            "removed."},
    {"on", IN(on), CHOICE(triggers), .fallback = "\"birth\"",
     .doc =
         "When an effect of a particle starts. From birth it rides the particle; the others stay where they "
         "happen."},
    {"delay", IN(delay), RANGE(NUMBER(0, LONGEST)), .fallback = "0",
     .doc = "Seconds from the start of what carries the effect, or else of the preset."},
    {"life", IN(life), RANGE(NUMBER(0, LONGEST)), HAS(has_life),
     .doc = "Seconds that the effect lasts. By default a mooring lasts as long as its path, and anything "
            "else until what carries it, or else the preset, ends."},
    {"fade_in", IN(fade_in), NUMBER(0, LONGEST), .fallback = "0",
     .doc = "Seconds of fading at the start of the life."},
    {"fade_out", IN(fade_out), NUMBER(0, LONGEST), HAS(has_fade_out),
     .doc = "Seconds of fading at the end of the life. By default there is none, but a rock with a life "
            "fades over its last second, or its second half if that is shorter."},
    {"position", IN(position), POINT, .fallback = "[0, 0, 0]",
     .doc = "Relative to what carries the effect. For a solid, the centre of its base."},
    {"count", IN(count), INTEGER(0, 100000), .fallback = "1",
     .doc = "Copies of the effect. Each draws its ranges anew."},
    {"pool", IN(pool), REFERENCE("pools"),
     .variants = VARIANT(EFFECT_EMITTER) | VARIANT(EFFECT_GLOW) | VARIANT(EFFECT_RIBBON),
     .doc = "The pool that draws the sprites; the shared sorted pool by default."},

    {"shape", EMITTER(shape), CHOICE(emitter_shapes), .fallback = "\"cone\"",
     .doc = "Where particles are born. A cone and a vector are points, which differ only in their default "
            "spread."},
    {"particles", EMITTER(particles), LIST(REFERENCE("particles"), 1, 256), .required = true,
     .doc = "Each birth picks one of these. Repeat a name to give it more weight."},
    {"rate", EMITTER(rate), CURVE(NUMBER(0, 1e8)), HAS(emitter.has_rate),
     .doc = "Births a second, over the emitter's life: 10 by default, or 0 when burst is given."},
    {"burst", EMITTER(burst), RANGE(INTEGER(0, 1e8)), HAS(emitter.has_burst),
     .doc = "Births at the very start."},
    {"direction", EMITTER(direction), POINT, .fallback = "[0, 0, 1]",
     .doc = "The axis of the cone, and the normal of the disc. Its length does not matter."},
    {"aim", EMITTER(aim), CHOICE(aims), .fallback = "\"direction\"",
     .doc = "What particles are sent along: direction, the line from the emitter's position, or the ring, "
            "path or line itself. On a sphere, a box or an image the tangent goes around direction."},
    {"spread", EMITTER(spread), RANGE(NUMBER(0, 360)), HAS(emitter.has_spread),
     SINGLE(effect_settings_t, emitter.single_spread),
     .doc = "The full apex angles between which particles leave, evenly in solid angle. By default [0, 90] "
            "for a cone and 0 otherwise. One value makes a hollow cone."},
    {"distribution", EMITTER(distribution), CHOICE(distributions), .fallback = "\"even\"",
     .doc = "The other two are Torque3D's: uniform in the angle from the axis or in its tangent, and in a "
            "disc's radius."},
    {"radius", EMITTER(radius), RANGE(NUMBER(0, FARTHEST)), .fallback = "[0, 1]",
     SINGLE(effect_settings_t, emitter.single_radius),
     .doc =
         "The inner and outer radius of a disc or a sphere, which is filled evenly. One value makes a ring "
         "or a shell."},
    {"size", EMITTER(size), TUPLE(NUMBER(0, FARTHEST), 3), .fallback = "[1, 1, 1]",
     .doc = "The width, depth and height of a box, about the emitter's position."},
    {"to", EMITTER(to), POINT, .fallback = "[1, 0, 0]",
     .doc = "The other end of a line, from the emitter's position."},
    {"image", EMITTER(image), TEXT,
     .doc = "The image file or built-in texture of the image shape, which gives birth by its alpha."},
    {"image", EMITTER(rows), LIST(TEXT, 1, 1024),
     .doc = "A picture as rows of text, in which a dot or a space is clear."},
    {"width", EMITTER(width), NUMBER(0, FARTHEST), .fallback = "1",
     .doc = "Metres across the image, whose middle is the emitter's position."},
    {"plane", EMITTER(plane), CHOICE(planes), .fallback = "\"upright\"",
     .doc = "An upright image reads from -Y, and one on the ground from above."},
    {"outline", EMITTER(outline), BOOLEAN, .fallback = "false",
     .doc = "Gives birth only along the edges of what the image shows."},
    {"colors", EMITTER(colors), BOOLEAN, .fallback = "false",
     .doc = "Multiplies each particle's colour by the image's, where it was born."},
    {"path", IN(path), REFERENCE("paths"), .variants = VARIANT(EFFECT_EMITTER),
     .doc = "Where the particles of the path shape are born."},
    {"speed", EMITTER(speed), RANGE(NUMBER(-FASTEST, FASTEST)), .fallback = "1",
     .doc = "Metres a second at birth. Below 0 the particle flies inward."},
    {"offset", EMITTER(offset), RANGE(NUMBER(-FARTHEST, FARTHEST)), .fallback = "0",
     .doc = "How far along its own direction a particle is born."},
    {"fades", EMITTER(fades), LIST(CHOICE(fade_targets), 0, 3),
     .doc = "What the emitter's fades act on in all its living particles at once. By default each particle "
            "keeps the opacity of the moment that it was born."},
    {"bounds", EMITTER(bounds), BOUNDS, HAS(emitter.has_bounds),
     .doc = "Makes an emitter that names no pool a sorted pool of its own, with these bounds."},
    {"priority", EMITTER(priority), INTEGER(0, 255), HAS(emitter.has_priority),
     .doc = "Makes an emitter that names no pool a sorted pool of its own, with this priority."},
    {"depth_fade", EMITTER(depth_fade), BOOLEAN, .fallback = "true",
     .doc = "In a two-pass pool, dims the particles in the far half of the cloud."},
    {"radial_fade", EMITTER(radial_fade), BOOLEAN, .fallback = "true",
     .doc = "In a two-pass pool, dims the particles near the core of the cloud."},

    {"length", RIBBON(ribbon.length), NUMBER(0.001, LONGEST), .fallback = "0.5",
     .doc = "The seconds of its carrier's motion that a ribbon trails behind it."},
    {"width", RIBBON(glow.size), CURVE(NUMBER(0, FARTHEST)), .fallback = "[[0, 0.5], [1, 0]]",
     .doc = "Metres across, from the head at 0 to the tail at 1. Its other curves run that way too."},
    {"segments", RIBBON(ribbon.segments), INTEGER(1, RIBBON_MAX_SEGMENTS), HAS(ribbon.has_segments),
     .doc = "The straight pieces in its length: 64 by default, or 256 if it is lit."},
    {"repeat", RIBBON(ribbon.repeat), INTEGER(0, RIBBON_MAX_REPEAT), .fallback = "0",
     .doc = "Copies of the texture in its length, which stay where they were laid. At 0 one copy is "
            "stretched from tail to head, and moves with them."},
    {"texture", RIBBON(glow.texture), TEXT, .fallback = "\"trail\"",
     .doc = "The name of a built-in texture, or an image file. Its right side leads."},

    LOOK_FIELDS("\"glow\"", "\"add\""),

    {"radius", DEBRIS(radius), RANGE(NUMBER(0, 1000)), .fallback = "0.2",
     .doc = "The size of a rock. At 0 only what it carries is seen."},
    {"speed", DEBRIS(speed), RANGE(NUMBER(0, FASTEST)), .fallback = "[5, 10]",
     .doc = "Metres a second at launch."},
    {"elevation", DEBRIS(elevation), RANGE(NUMBER(-90, 90)), .fallback = "[30, 80]",
     .doc = "Degrees above the horizon at launch."},
    {"heading", DEBRIS(heading), RANGE(ANGLE), .fallback = "[0, 360]",
     .doc = "The way it is thrown: 0 is +Y and 90 is +X."},
    {"spin", DEBRIS(spin), RANGE(TURN_RATE), .fallback = "0",
     .doc = "Degrees a second of tumbling, about a random axis."},
    {"gravity", DEBRIS(gravity), NUMBER(-100, 100), .fallback = "1", .doc = "A multiple of g."},
    {"elasticity", DEBRIS(elasticity), SHARE, .fallback = "0.3",
     .doc = "The share of its speed and spin that a rock keeps in a bounce."},
    {"friction", DEBRIS(friction), SHARE, .fallback = "0.2",
     .doc = "The further share of its speed along the surface that it loses."},
    {"bounces", DEBRIS(bounces), RANGE(INTEGER(0, DEBRIS_MAX_BOUNCES)), .fallback = "100",
     .doc = "How often it may bounce. After that, or when it is too slow, it comes to rest where it next "
            "lands."},

    {"shape", SOLID(shape), CHOICE(solid_shapes), .fallback = "\"box\"",
     .doc = "The ground is a level plane without end."},
    {"size", SOLID(size), TUPLE(POSITIVE(FARTHEST), 3), .fallback = "[1, 1, 1]",
     .doc = "The width, depth and height of a box."},
    {"heading", SOLID(heading), ANGLE, .fallback = "0", .doc = "Turns the solid, clockwise seen from above."},
    {"backdrop", SOLID(backdrop), BOOLEAN, .fallback = "false",
     .doc = "Leaves the solid out of a transparent background, as horizon, haze and hills are. Debris still "
            "bounces off it, and a ground still hides what is under it."},
    {"tilt", SOLID(tilt), NUMBER(-180, 180), .fallback = "0",
     .doc = "Leans a box or a cylinder towards its heading, about the centre of its base."},
    {"radius", SOLID(radius), NUMBER(0, FARTHEST), .fallback = "0.5", HAS(solid.has_radius),
     .doc = "Of a cylinder's base. Given for the ground, the reach of its emissive glow around position."},
    {"sides", SOLID(sides), INTEGER(0, SOLID_MAX_SIDES), .fallback = "0",
     .doc = "Cuts a cylinder into 3 or more flat sides; 0 leaves it round."},
    {"top_radius", SOLID(top_radius), NUMBER(0, FARTHEST), HAS(solid.has_top_radius),
     .doc = "Of a cylinder's top; radius by default."},
    {"height", SOLID(height), POSITIVE(FARTHEST), .fallback = "1", .doc = "Of a cylinder."},

    {"color", SURFACE(color), COLOR, .fallback = "\"#7a736b\"", .doc = "The colour of the surface."},
    {"emissive", SURFACE(emissive), CURVE(COLOR), .fallback = "\"#000000\"",
     .doc = "The surface's own light, over its life."},
    {"surface", SURFACE(pattern), CHOICE(surfaces), HAS(surface.has_pattern),
     .doc =
         "The pattern of a rough surface. By default the ground is earth, a box masonry and the rest rock."},
    {"grain", SURFACE(grain), NUMBER(0.001, FARTHEST), HAS(surface.has_grain),
     .doc = "Metres across one stone of the pattern: 1 by default, or 0.4 of a rock's radius."},
    {"roughness", SURFACE(roughness), SHARE, .fallback = "1",
     .doc = "0 is plain paint, and 1 earth or stone."},

    {"color", LIGHT(color), CURVE(COLOR), .fallback = "\"#ffffff\"",
     .doc = "The colour of the light, over its life. It falls on solids, debris and lit sprites."},
    {"intensity", LIGHT(intensity), CURVE(NUMBER(-16, 16)), .fallback = "1",
     .doc = "Multiplies the colour. Below 0 the light is a shadow."},
    {"radius", LIGHT(radius), POSITIVE(FARTHEST), .fallback = "10", .doc = "How far the light reaches."},
    {"flicker", IN(flicker), SHARE, .variants = VARIANT(EFFECT_GLOW) | VARIANT(EFFECT_LIGHT), .fallback = "0",
     .doc = "The most that it dims as it flickers."},

    {"path", IN(path), REFERENCE("paths"), .variants = VARIANT(EFFECT_MOORING),
     .doc = "The motion to follow, once along each of its paths. Without one the mooring stays in place."},
    {"heading", MOORING(heading), RANGE(ANGLE), .fallback = "0",
     .doc = "Turns the path and what the mooring carries, clockwise seen from above."},
    {"spin", MOORING(spin), RANGE(TURN_RATE), .fallback = "0", .doc = "Degrees a second added to heading."},
    {"effects", IN(effects), LIST(&effect_type, 0, SCENE_MAX_EFFECTS),
     .variants = VARIANT(EFFECT_MOORING) | VARIANT(EFFECT_DEBRIS),
     .doc = "The effects that it carries, such as the emitter of a trail."},
};
#undef IN
const value_type_t effect_type = {OBJECT_OF("effect", effect_settings_t, effect_fields), .tagged = true};

double emitter_rate(const emitter_settings_t *emitter) {
    if (emitter->has_rate)
        return curve_mean(emitter->rate);
    return emitter->has_burst ? 0 : DEFAULT_RATE;
}

range_t emitter_spread(const emitter_settings_t *emitter) {
    if (emitter->has_spread)
        return emitter->spread;
    return (range_t){0, emitter->shape == EMITTER_CONE ? 90 : 0};
}

double solid_top_radius(const solid_settings_t *solid) {
    return solid->has_top_radius ? solid->top_radius : solid->radius;
}

bool debris_fades_by_default(const effect_settings_t *effect) {
    return effect->type == EFFECT_DEBRIS && effect->has_life && !effect->has_fade_out;
}
