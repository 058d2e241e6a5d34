#include "torque/script/builtin.h"

#include "base/random.h"
#include "torque/engine/transform.h"
#include "torque/script/source.h"
#include "torque/script/state.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    script_t *script;
    const value_t *arguments;
    size_t count;
    place_t place;
} call_t;

static const char *text_at(const call_t *call, size_t i) {
    return i < call->count ? value_text(call->script, call->arguments[i]) : "";
}

static double number_or(const call_t *call, size_t i, double fallback) {
    return i < call->count ? (float)value_number(call->script, call->arguments[i]) : fallback;
}

static double number_at(const call_t *call, size_t i) {
    return number_or(call, i, 0);
}

static int32_t integer_at(const call_t *call, size_t i) {
    return i < call->count ? value_integer(call->script, call->arguments[i]) : 0;
}

static vec3_t vector_at(const call_t *call, size_t i) {
    char *rest = NULL;
    const double x = strtof(text_at(call, i), &rest), y = strtof(rest, &rest);
    return (vec3_t){x, y, strtof(rest, NULL)};
}

// The engine's functions compute in float32.
static value_t of_float(double number) {
    return value_of((float)number);
}

static value_t of_text(const char *text) {
    return (value_t){.text = text};
}

static value_t of_vector(const call_t *call, vec3_t v) {
    script_spend(call->script, 1024);
    return of_text(script_printf(call->script, "%g %g %g", v.x, v.y, v.z));
}

static double draw(const call_t *call, double low, double high) {
    return random_between(call->script->random_key, call->script->draws++, low, high);
}

// With arguments it gives whole numbers, both ends included.
static value_t get_random(const call_t *call) {
    const double a = integer_at(call, 0), b = integer_at(call, 1);
    return call->count ? value_of(floor(draw(call, MIN(a, b), MAX(a, b) + 1))) : of_float(draw(call, 0, 1));
}

static value_t get_random_float(const call_t *call) {
    return of_float(call->count > 1 ? draw(call, number_at(call, 0), number_at(call, 1))
                                    : draw(call, 0, number_or(call, 0, 1)));
}

static value_t get_random_direction(const call_t *call) {
    const double theta = draw(call, number_or(call, 1, 0), number_or(call, 2, 180));
    const double phi = draw(call, number_or(call, 3, 0), number_or(call, 4, 360));
    return of_vector(call, direction_around(vector_at(call, 0), theta, phi));
}

static value_t float_length(const call_t *call) {
    const int32_t places = integer_at(call, 1);
    script_spend(call->script, 512);
    return of_text(script_printf(call->script, "%.*f", CLAMP(places, 0, 9), number_at(call, 0)));
}

static value_t arc_tangent(const call_t *call) {
    return of_float(atan2(number_at(call, 0), number_or(call, 1, 1)));
}

static value_t clamp(const call_t *call) {
    return of_float(fmin(fmax(number_at(call, 0), number_at(call, 1)), number_at(call, 2)));
}

static value_t pi(const call_t *call) {
    (void)call;
    return of_float(M_PI);
}

static value_t two_pi(const call_t *call) {
    (void)call;
    return of_float(2 * M_PI);
}

static value_t vector_add(const call_t *call) {
    return of_vector(call, vec3_add(vector_at(call, 0), vector_at(call, 1)));
}

static value_t vector_subtract(const call_t *call) {
    return of_vector(call, vec3_sub(vector_at(call, 0), vector_at(call, 1)));
}

static value_t vector_scale(const call_t *call) {
    return of_vector(call, vec3_scale(vector_at(call, 0), number_at(call, 1)));
}

static value_t vector_normalize(const call_t *call) {
    return of_vector(call, vec3_unit(vector_at(call, 0)));
}

static value_t vector_cross(const call_t *call) {
    return of_vector(call, vec3_cross(vector_at(call, 0), vector_at(call, 1)));
}

static value_t vector_dot(const call_t *call) {
    return of_float(vec3_dot(vector_at(call, 0), vector_at(call, 1)));
}

// A missing argument is the zero vector, so this serves as VectorLen too.
static value_t vector_distance(const call_t *call) {
    return of_float(vec3_distance(vector_at(call, 0), vector_at(call, 1)));
}

static value_t words_between(const call_t *call, int32_t first, int32_t last) {
    const char *rest = text_at(call, 0), *start = NULL;
    for (int32_t i = 0; i <= last && *rest; i++) {
        if (i == first)
            start = rest;
        rest += strcspn(rest, " \t\n");
        rest += *rest && i < last;
    }
    return start ? of_text(script_printf(call->script, "%.*s", (int)(rest - start), start)) : VALUE_EMPTY;
}

static value_t get_word(const call_t *call) {
    return words_between(call, integer_at(call, 1), integer_at(call, 1));
}

static value_t get_words(const call_t *call) {
    return words_between(call, integer_at(call, 1), call->count > 2 ? integer_at(call, 2) : INT32_MAX);
}

static value_t count_words(const call_t *call) {
    uint32_t count = 0;
    for (const char *rest = text_at(call, 0); value_next_word(call->script, &rest);)
        count++;
    return value_of(count);
}

static value_t trim(const call_t *call) {
    const char *text = text_at(call, 0);
    text += strspn(text, " \t\n");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t\n", text[length - 1]))
        length--;
    return of_text(script_printf(call->script, "%.*s", (int)length, text));
}

// Textures are looked for from the script's folder upward, so a path needs no expanding.
static value_t same_path(const call_t *call) {
    return of_text(text_at(call, 0));
}

static value_t folder_of(const call_t *call) {
    const char *path = text_at(call, 0), *slash = strrchr(path, '/');
    return of_text(script_printf(call->script, "%.*s", slash ? (int)(slash - path) : 0, path));
}

static value_t is_object(const call_t *call) {
    const bool found = script_find(call->script, text_at(call, 0)) != NULL;
    return (value_t){.number = found, .unknown = !found};
}

static value_t is_function(const call_t *call) {
    const char *name = text_at(call, 0);
    const bool found = builtin_exists(name) || name_table_find(&call->script->functions, name);
    return (value_t){.number = found, .unknown = !found};
}

static value_t afx_version(const call_t *call) {
    (void)call;
    return of_text("2.0");
}

static value_t afx_engine(const call_t *call) {
    (void)call;
    return of_text("T3D");
}

static value_t exec(const call_t *call) {
    if (!call->script->in_substitution)
        source_exec(call->script, text_at(call, 0), call->place);
    return value_of(1);
}

typedef struct {
    const char *name;
    value_t (*call)(const call_t *call);
    double (*of_one)(double);
    double (*of_two)(double, double);
} builtin_t;

static const builtin_t builtins[] = {
    {"mSin", .of_one = sin},
    {"mCos", .of_one = cos},
    {"mTan", .of_one = tan},
    {"mAsin", .of_one = asin},
    {"mAcos", .of_one = acos},
    {"mSqrt", .of_one = sqrt},
    {"mAbs", .of_one = fabs},
    {"mExp", .of_one = exp},
    {"mLog", .of_one = log},
    {"mFloor", .of_one = floor},
    {"mCeil", .of_one = ceil},
    {"mRound", .of_one = round},
    {"mDegToRad", .of_one = radians},
    {"mRadToDeg", .of_one = degrees},
    {"mPow", .of_two = pow},
    {"mFMod", .of_two = fmod},
    {"getMin", .of_two = fmin},
    {"getMax", .of_two = fmax},
    {"mAtan", .call = arc_tangent},
    {"mClamp", .call = clamp},
    {"mPi", .call = pi},
    {"m2Pi", .call = two_pi},
    {"mFloatLength", .call = float_length},
    {"getRandom", .call = get_random},
    {"getRandomF", .call = get_random_float},
    {"getRandomDir", .call = get_random_direction},
    {"VectorAdd", .call = vector_add},
    {"VectorSub", .call = vector_subtract},
    {"VectorScale", .call = vector_scale},
    {"VectorNormalize", .call = vector_normalize},
    {"VectorCross", .call = vector_cross},
    {"VectorDot", .call = vector_dot},
    {"VectorDist", .call = vector_distance},
    {"VectorLen", .call = vector_distance},
    {"getWord", .call = get_word},
    {"getWords", .call = get_words},
    {"getWordCount", .call = count_words},
    {"trim", .call = trim},
    {"expandFilename", .call = same_path},
    {"filePath", .call = folder_of},
    {"isObject", .call = is_object},
    {"isFunction", .call = is_function},
    {"afxGetVersion", .call = afx_version},
    {"afxGetEngine", .call = afx_engine},
    {"exec", .call = exec},
    {"afxExecPrerequisite", .call = exec},
};

static const builtin_t *find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcasecmp(builtins[i].name, name) == 0)
            return &builtins[i];
    return NULL;
}

bool builtin_exists(const char *name) {
    return find(name) != NULL;
}

value_t builtin_call(script_t *script, const char *name, const value_t *arguments, size_t count,
                     place_t place) {
    const builtin_t *builtin = find(name);
    if (!builtin)
        return VALUE_UNKNOWN;
    const call_t call = {script, arguments, count, place};
    value_t result = builtin->call     ? builtin->call(&call)
                     : builtin->of_one ? of_float(builtin->of_one(number_at(&call, 0)))
                                       : of_float(builtin->of_two(number_at(&call, 0), number_at(&call, 1)));
    for (size_t i = 0; i < count; i++)
        result.unknown |= arguments[i].unknown;
    return result;
}
