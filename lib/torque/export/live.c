// The script that this writes repeats what path/draw.c and torque/engine/fit.c do for a flight without drag.
// It uses only globals and top-level statements, and passes every result through mFloatLength, since some
// engines print numbers to only six digits.
#include "torque/export/live.h"

typedef struct {
    buffer_t *out;
    const ballistic_settings_t *settings;
    uint32_t count;
} live_t;

static void assign(const live_t *live, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
static void assign(const live_t *live, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_printf(live->out, "   $FG::%s = %s;\n", name, arena_vprintf(live->out->arena, format, arguments));
    va_end(arguments);
}

static const char *drawn(const live_t *live, range_t range) {
    if (range.low == range.high)
        return arena_printf(live->out->arena, "%.9g", range.low);
    return arena_printf(live->out->arena, "%.9g + %.9g * getRandom()", range.low, range.high - range.low);
}

static void write_heading(const live_t *live) {
    const range_t heading = live->settings->heading;
    if (live->settings->headings == HEADINGS_RANDOM) {
        assign(live, "heading", "mDegToRad(%s)", drawn(live, heading));
        return;
    }
    const double first = path_even_heading(heading, 0, live->count);
    assign(live, "heading", "mDegToRad(%.9g + %.9g * ($FG::i %% %u))", first,
           path_even_heading(heading, 1, live->count) - first, live->count);
}

static void write_launch(const live_t *live) {
    const ballistic_settings_t *settings = live->settings;
    assign(live, "speed", "%s", drawn(live, settings->speed));
    assign(live, "elevation", "mDegToRad(%s)", drawn(live, settings->elevation));
    write_heading(live);
    assign(live, "vx", "$FG::speed * mCos($FG::elevation) * mSin($FG::heading)");
    assign(live, "vy", "$FG::speed * mCos($FG::elevation) * mCos($FG::heading)");
    assign(live, "vz", "$FG::speed * mSin($FG::elevation)");
    const double drop = settings->from.z - settings->landing;
    if (settings->has_time)
        assign(live, "time", "%s", drawn(live, settings->time));
    else if (drop == 0)
        assign(live, "time", "getMax(2 * $FG::vz / $FG::g, 0.001)");
    else
        assign(live, "time", "($FG::vz + mSqrt(getMax($FG::vz * $FG::vz + 2 * $FG::g * %.9g, 0))) / $FG::g",
               drop);
}

static void write_aim(const live_t *live) {
    const ballistic_settings_t *settings = live->settings;
    const vec3_t way = vec3_sub(settings->target, settings->from);
    write_heading(live);
    assign(live, "scatter", "%.9g * mSqrt(getRandom())", settings->scatter);
    assign(live, "dx", "%.9g + $FG::scatter * mSin($FG::heading)", way.x);
    assign(live, "dy", "%.9g + $FG::scatter * mCos($FG::heading)", way.y);
    assign(live, "dz", "%.9g", way.z);
    const char *square = "($FG::dx * $FG::dx + $FG::dy * $FG::dy + $FG::dz * $FG::dz)";
    if (settings->has_time) {
        assign(live, "time", "%s", drawn(live, settings->time));
    } else if (settings->has_apex) {
        assign(live, "rise", "%s",
               drawn(live, (range_t){settings->apex.low - settings->from.z,
                                     settings->apex.high - settings->from.z}));
        assign(live, "time",
               "mSqrt(2 * $FG::rise / $FG::g) + mSqrt(2 * getMax($FG::rise - $FG::dz, 0) / $FG::g)");
    } else if (settings->has_speed) {
        assign(live, "speed", "%s", drawn(live, settings->speed));
        assign(live, "spare", "$FG::speed * $FG::speed - $FG::g * $FG::dz");
        assign(live, "sum", "$FG::spare + mSqrt(getMax($FG::spare * $FG::spare - $FG::g * $FG::g * %s, 0))",
               square);
        if (settings->arc == ARC_HIGH)
            assign(live, "time", "mSqrt(2 * $FG::sum) / $FG::g");
        else
            assign(live, "time", "mSqrt(2 * %s / $FG::sum)", square);
    } else {
        assign(live, "time", "mSqrt(2 * mSqrt%s / $FG::g)", square);
    }
    assign(live, "vx", "$FG::dx / $FG::time");
    assign(live, "vy", "$FG::dy / $FG::time");
    assign(live, "vz", "$FG::dz / $FG::time + $FG::g * $FG::time / 2");
}

static const char *coordinate(const live_t *live, double start, const char *travel) {
    return start == 0 ? travel : arena_printf(live->out->arena, "%.9g + %s", start, travel);
}

static void write_points(const live_t *live, const char *arrays) {
    const vec3_t from = live->settings->from;
    buffer_printf(
        live->out,
        "\n"
        "   // The middle of three segments holds the flight. It is lengthened if its ends would be close "
        "together.\n"
        "   $FG::level = $FG::vx * $FG::vx + $FG::vy * $FG::vy;\n"
        "   $FG::fall = $FG::g * $FG::time / 2;\n"
        "   $FG::steep = $FG::level + mPow($FG::vz - $FG::fall, 2) < $FG::fall * $FG::fall / 16;\n"
        "   $FG::span = $FG::steep ? 2 * $FG::time : $FG::time;\n"
        "   for ($FG::k = 0; $FG::k < 4; $FG::k++)\n"
        "   {\n"
        "      $FG::t = ($FG::k - 1) * $FG::span;\n"
        "      $FG::x[$FG::k] = mFloatLength(%s, 5);\n"
        "      $FG::y[$FG::k] = mFloatLength(%s, 5);\n"
        "      $FG::z[$FG::k] = mFloatLength(%s, 5);\n"
        "      $FG::point[$FG::k] = $FG::x[$FG::k] SPC $FG::y[$FG::k] SPC $FG::z[$FG::k];\n"
        "   }\n"
        "   for ($FG::k = 0; $FG::k < 3; $FG::k++)\n"
        "      $FG::chord[$FG::k] = mSqrt(mPow($FG::x[$FG::k + 1] - $FG::x[$FG::k], 2) +\n"
        "                                 mPow($FG::y[$FG::k + 1] - $FG::y[$FG::k], 2) +\n"
        "                                 mPow($FG::z[$FG::k + 1] - $FG::z[$FG::k], 2));\n"
        "\n"
        "   $%s_points[$FG::i] = $FG::point[0] SPC $FG::point[1] SPC $FG::point[2] SPC $FG::point[3];\n"
        "   $%s_lifetime[$FG::i] = mFloatLength($FG::span * ($FG::chord[0] + $FG::chord[1] + $FG::chord[2]) "
        "/ $FG::chord[1], 8);\n"
        "   $%s_offset[$FG::i] = mFloatLength($FG::span * $FG::chord[0] / $FG::chord[1], 8);\n"
        "   $%s_time[$FG::i] = mFloatLength($FG::time, 8);\n",
        coordinate(live, from.x, "$FG::vx * $FG::t"), coordinate(live, from.y, "$FG::vy * $FG::t"),
        coordinate(live, from.z, "($FG::vz - $FG::g * $FG::t / 2) * $FG::t"), arrays, arrays, arrays, arrays);
}

// The script cannot refuse a draw, so the ends of the ranges are tried here.
static status_t check_ranges(arena_t *arena, const path_settings_t *path, diag_t *diag) {
    const ballistic_settings_t *settings = &path->ballistic;
    if (settings->drag > 0)
        return diag_error(diag, place_key(arena, settings->origin.place, "drag"),
                          "--live computes flights without air drag; --sets gives new flights on every cast, "
                          "and allows it");
    if (settings->gravity == 0 &&
        (settings->has_target ? vec3_distance(settings->from, settings->target) + settings->scatter
                              : settings->speed.high) == 0)
        return diag_error(diag, settings->origin.place, "--live needs a flight that moves");
    return path_check_weakest(arena, path, diag);
}

status_t live_write_draws(script_writer_t *writer, const char *arrays, const path_settings_t *path,
                          uint32_t sets, diag_t *diag) {
    TRY(check_ranges(writer->arena, path, diag));
    const live_t live = {&writer->text, &path->ballistic, path->count};
    buffer_printf(live.out,
                  "\n// New flights each time that this script is run.\n$FG::g = %.9g;\nfor ($FG::i = 0; "
                  "$FG::i < %u; $FG::i++)\n{\n",
                  GRAVITY * path->ballistic.gravity, path->count * sets);
    if (path->ballistic.has_target)
        write_aim(&live);
    else
        write_launch(&live);
    write_points(&live, arrays);
    buffer_puts(live.out, "}\n");
    return STATUS_OK;
}

const char *live_write_flight(script_writer_t *writer, const char *arrays, uint32_t number, const char *stem,
                              block_builder_t *wrapper) {
    arena_t *arena = writer->arena;
    block_builder_t path = writer_begin(writer, "afxPathData");
    block_code(&path, "points", arena_printf(arena, "$%s_points[%u]", arrays, number));
    block_code(&path, "lifetime", arena_printf(arena, "$%s_lifetime[%u]", arrays, number));
    block_code(&path, "timeOffset", arena_printf(arena, "$%s_offset[%u]", arrays, number));
    block_builder_t conform = writer_begin(writer, "afxXM_PathConformData");
    block_text(&conform, "paths", writer_end(writer, &path, stem, "Path"));
    block_code(wrapper, "lifetime", arena_printf(arena, "$%s_time[%u]", arrays, number));
    return writer_end(writer, &conform, stem, "XM");
}
