#include "particles/scene/force.h"

#include "particles/scene/field_ranges.h"

static const char *const force_kinds[] = {"vortex", "ring", "attractor", "turbulence", NULL};

#define IN(member) AT(force_settings_t, member)
#define TURNING (VARIANT(FORCE_VORTEX) | VARIANT(FORCE_RING))
#define PLACED (TURNING | VARIANT(FORCE_ATTRACTOR))
static const field_t force_fields[] = {
    {"type", IN(type), CHOICE(force_kinds), .required = true, .doc = "The kind of flow."},
    {"speed", IN(speed), CURVE(NUMBER(-FASTEST, FASTEST)), .fallback = "1",
     .doc = "Metres a second, over the force's life: the fastest of the flow, or the typical speed of "
            "turbulence. Below 0 it runs the other way."},
    {"delay", IN(delay), NUMBER(0, LONGEST), .fallback = "0", .doc = "Seconds until the force starts."},
    {"life", IN(life), POSITIVE(LONGEST), GIVEN(force_settings_t, has_life),
     .doc = "Seconds that it acts. By default it never stops, and its curves end with the preset."},
    {"local", IN(local), BOOLEAN, .fallback = "false",
     .doc = "Counts position and delay from where and when a particle's emitter starts, so that every copy "
            "of the emitter has the force to itself."},
    {"position", IN(position), POINT, .variants = PLACED, .fallback = "[0, 0, 0]", .doc = "Its centre."},
    {"radius", IN(radius), CURVE(NUMBER(0.001, FARTHEST)), .variants = PLACED, .fallback = "1",
     .doc = "Over its life: the radius of a ring's core, or the distance at which the others are fastest."},
    {"axis", IN(axis), POINT, .variants = TURNING, .fallback = "[0, 0, 1]",
     .doc = "A vortex turns counter-clockwise seen from the tip of this. A ring blows along it through its "
            "middle."},
    {"pull", IN(pull), NUMBER(-100, 100), .variants = VARIANT(FORCE_VORTEX), .fallback = "0",
     .doc = "The flow towards the axis, as a multiple of that around it."},
    {"rise", IN(rise), CURVE(NUMBER(-FARTHEST, FARTHEST)), .variants = VARIANT(FORCE_RING), .fallback = "0",
     .doc = "Metres along its axis, over its life. As it rises and widens it takes along what it holds."},
    {"aspect", IN(aspect), NUMBER(0.05, 20), .variants = VARIANT(FORCE_RING), .fallback = "0.6",
     .doc = "The height of what rolls, as a multiple of its width."},
    {"size", IN(size), NUMBER(0.001, FARTHEST), .variants = VARIANT(FORCE_TURBULENCE), .fallback = "1",
     .doc = "Metres across a large eddy."},
    {"rate", IN(rate), NUMBER(0, 100), .variants = VARIANT(FORCE_TURBULENCE), .fallback = "0.3",
     .doc = "About how many times a second the eddies turn back and forth."},
    {"drift", IN(drift), VECTOR(FASTEST), .variants = VARIANT(FORCE_TURBULENCE), .fallback = "[0, 0, 0]",
     .doc = "The velocity of the eddies. Those that rise with a plume have time to curl it."},
};
const value_type_t force_type = {OBJECT_OF("force", force_settings_t, force_fields), .tagged = true};
