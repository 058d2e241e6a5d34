#include "path/settings.h"

#define PLACE VECTOR(100000)
#define HEIGHT NUMBER(-100000, 100000)

static const char *const headings_names[] = {"random", "even", NULL};
static const char *const timing_names[] = {"length", "even", NULL};
static const char *const arc_names[] = {"low", "high", NULL};

#define BALLISTIC(member) AT(ballistic_settings_t, member)
#define OPTIONAL(member, type) BALLISTIC(member), type, GIVEN(ballistic_settings_t, has_##member)

static const field_t ballistic_fields[] = {
    {"from", BALLISTIC(from), PLACE, .fallback = "[0, 0, 0]", .doc = "The launch point."},
    {"speed", OPTIONAL(speed, RANGE(NUMBER(0, PATH_MAX_SPEED))), .fallback = "[15, 25]",
     .doc = "Launch speed in metres a second. With a target it picks the arc; with an apex or a time as "
            "well, its high end is the most that the launch may need."},
    {"elevation", OPTIONAL(elevation, RANGE(NUMBER(-90, 90))), .fallback = "[45, 75]",
     .doc = "Degrees above the horizontal."},
    {"heading", OPTIONAL(heading, RANGE(NUMBER(-720, 720))), .fallback = "[0, 360]",
     .doc = "Degrees: 0 is +Y and 90 is +X."},
    {"headings", BALLISTIC(headings), CHOICE(headings_names), .fallback = "\"random\"",
     .doc = "Even headings fan out from one end of the range to the other, or around the whole circle. With "
            "a target, they are the directions in which hits are scattered."},
    {"landing", OPTIONAL(landing, HEIGHT), .fallback = "0",
     .doc = "The flight ends when it comes down through this height."},
    {"time", OPTIONAL(time, RANGE(POSITIVE(PATH_MAX_SECONDS))),
     .doc = "The flight time in seconds. With a target it picks the arc; without one it ends the flight in "
            "place of a landing."},
    {"target", OPTIONAL(target, PLACE),
     .doc = "The point where the flight ends. The arc follows from apex, time or speed; with none of them "
            "it is the slowest launch that arrives."},
    {"apex", OPTIONAL(apex, RANGE(HEIGHT)), .doc = "With a target: the height (Z) of the top of the arc."},
    {"arc", OPTIONAL(arc, CHOICE(arc_names)), .fallback = "\"low\"",
     .doc = "Which of the two arcs to take when a target is aimed at by speed."},
    {"scatter", BALLISTIC(scatter), NUMBER(0, 10000), .fallback = "0",
     .doc = "With a target: hits spread evenly over a level disc of this radius."},
    {"gravity", BALLISTIC(gravity), NUMBER(-100, 100), .fallback = "1",
     .doc = "A multiple of 9.81 m/s². A flight with none, or with less, needs a time."},
    {"drag", BALLISTIC(drag), NUMBER(0, 10), .fallback = "0",
     .doc = "Linear air drag: the deceleration is this times the velocity."},
};

const value_type_t ballistic_type = {OBJECT_OF("ballistic", ballistic_settings_t, ballistic_fields)};

#define LISSAJOUS(member) AT(lissajous_settings_t, member)

static const field_t lissajous_fields[] = {
    {"center", LISSAJOUS(center), PLACE, .fallback = "[0, 0, 10]", .doc = "The middle of the figure."},
    {"amplitude", LISSAJOUS(amplitude), PLACE, .fallback = "[15, 0, 8]",
     .doc = "How far it swings from there along X, Y and Z."},
    {"frequency", LISSAJOUS(frequency), TUPLE(INTEGER(0, LISSAJOUS_MAX_FREQUENCY), 3),
     .fallback = "[1, 1, 2]", .doc = "Whole swings along each axis in the path's duration."},
    {"phase", LISSAJOUS(phase), VECTOR(720), .fallback = "[0, 0, 0]",
     .doc = "Degrees at which each axis's sine starts."},
};

static const value_type_t lissajous_type = {OBJECT_OF("lissajous", lissajous_settings_t, lissajous_fields)};

#define PATH(member) AT(path_settings_t, member)

static const field_t path_fields[] = {
    {"count", PATH(count), INTEGER(1, PATH_MAX_COUNT), .fallback = "1",
     .doc = "How many paths. Ballistic ranges are drawn anew for each."},
    {"ballistic", PATH(ballistic), &ballistic_type, GIVEN(path_settings_t, has_ballistic),
     .doc = "A free flight. A path has this, a Lissajous figure or points."},
    {"lissajous", PATH(lissajous), &lissajous_type, GIVEN(path_settings_t, has_lissajous),
     .doc =
         "A closed figure, with a sine on each axis, once round in the duration. Several are spread evenly "
         "along it."},
    {"points", PATH(points), LIST(PLACE, 1, PATH_MAX_POINTS),
     .doc = "A spline through these points. It moves as Torque3D's do: at nearly constant speed, easing "
            "in and out."},
    {"duration", PATH(duration), POSITIVE(PATH_MAX_SECONDS), GIVEN(path_settings_t, has_duration),
     .doc = "Seconds from the first point to the last, or round a figure."},
    {"timing", PATH(timing), CHOICE(timing_names), .fallback = "\"length\"",
     .doc = "How the duration is shared out: by the length between the points, or evenly, for points that "
            "are samples of a motion at equal steps of time."},
    {"times", PATH(times), LIST(NUMBER(0, PATH_MAX_SECONDS), 1, PATH_MAX_POINTS),
     .doc = "In place of a duration, the time at each point. As in Torque3D, the motion then runs in "
            "straight lines and halts at every point."},
    {"time_offset", PATH(time_offset), NUMBER(-PATH_MAX_SECONDS, PATH_MAX_SECONDS), .fallback = "0",
     .doc = "Starts this many seconds along the points. A negative offset waits at the first point."},
    {"loop", PATH(loop), CHOICE(loop_names), .fallback = "\"constant\"",
     .doc = "After the last point: stay there, start again, or run back and forth."},
};

const value_type_t path_type = {OBJECT_OF("path", path_settings_t, path_fields)};
