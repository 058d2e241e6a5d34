// Field tables: one description of a settings struct drives reading, writing, defaults, limits, the JSON
// Schema and the preset reference.
//
//     typedef struct { origin_t origin; int32_t every; double speed; bool has_speed; } wave_t;
//     static const field_t wave_fields[] = {
//         {"every", AT(wave_t, every), INTEGER(1, 255), .fallback = "2", .doc = "Steps between moves."},
//         {"speed", AT(wave_t, speed), POSITIVE(100), GIVEN(wave_t, has_speed), .doc = "..."},
//     };
//     const value_type_t wave_type = {OBJECT_OF("wave", wave_t, wave_fields)};
#pragma once

#include "base/diag.h"

#include <stdbool.h>

// The first member of every settings struct: where it was read, for messages about it.
typedef struct {
    place_t place;
    const char *name; // its key, when it is an item of a MAP
} origin_t;

typedef struct {
    double low, high;
} range_t;

typedef struct {
    int32_t low, high;
} integer_range_t;

// Each channel is from 0 to 1, and not premultiplied.
typedef struct {
    double r, g, b, a;
} color_t;

// The name of an item of a top-level MAP. When absent, the name is NULL.
typedef struct {
    const char *name;
    uint32_t index;
} reference_t;

// How a curve gets to a keyframe from the one before.
typedef enum { EASE_LINEAR, EASE_IN, EASE_OUT, EASE_IN_OUT, EASE_STEP } ease_t;
extern const char *const ease_names[];

// A curve's keyframes, whose `at` rises from 0 to 1. A plain value is read as a curve of one keyframe.
typedef struct {
    double at, value;
    ease_t ease;
} number_key_t;
typedef struct {
    double at;
    color_t value;
    bool colorless; // written as `transparent`, which unlike #00000000 does not ask for black
    ease_t ease;
} color_key_t;
typedef LIST_OF(number_key_t) number_curve_t;
typedef LIST_OF(color_key_t) color_curve_t;

// Any LIST_OF, as the reader and writer see it.
typedef LIST_OF(uint8_t) any_list_t;

// Each kind, and what it is stored as.
typedef enum {
    KIND_BOOLEAN,   // bool
    KIND_INTEGER,   // int32_t, or uint32_t when it cannot be negative
    KIND_NUMBER,    // double
    KIND_TEXT,      // const char *
    KIND_CHOICE,    // an enum: the index of a name
    KIND_COLOR,     // color_t, from #rrggbb, #rrggbbaa or transparent
    KIND_REFERENCE, // reference_t
    KIND_RANGE,     // range_t or integer_range_t, from [low, high] or one value
    KIND_CURVE,     // number_curve_t or color_curve_t, from [[at, value], ...] or one value
    KIND_TUPLE,     // an array of a fixed length, or a struct laid out like one, such as vec3_t
    KIND_LIST,      // LIST_OF(element)
    KIND_MAP,       // LIST_OF(element), from an object of named objects; `like` copies between them
    KIND_OBJECT,    // a struct that starts with an origin_t
} value_kind_t;

typedef struct field field_t;

typedef struct value_type {
    value_kind_t kind;
    double min, max; // of a number, or of the length of a tuple, list or map
    bool above_min;  // the minimum itself is not allowed
    bool address;    // shown in hexadecimal
    bool numbered;   // a choice may also be given by its index, as C64 colours are
    const char *const *names;
    const struct value_type *element;
    const char *name; // of an object, for the reference; of the map that a reference points into
    size_t size;
    const field_t *fields;
    size_t field_count;
    bool tagged; // the first field is a choice that says which of the others apply
} value_type_t;

// Rows that share a key are alternatives, as in `"wave": {...}` or `"wave": false`: a value goes to
// the first row whose type has its shape, and the other rows keep their defaults.
struct field {
    const char *key;
    size_t offset, size;
    const value_type_t *type;
    const char *fallback; // the default, as JSON ("{}" for an object's own defaults); without one, zero
    const char *doc;      // whole sentences, for the reference and the schema
    size_t given;         // see GIVEN
    size_t single;        // see SINGLE
    uint32_t variants;    // in a tagged object, the VARIANT bits that have this field; 0 for all
    bool required;
};

#define AT(owner, member)                                                                                    \
    .offset = offsetof(owner, member), .size = sizeof(((owner *)0)->member) /* NOLINT                        \
                                                                             */
// A bool member that is set when the preset has this field.
#define GIVEN(owner, member) .given = offsetof(owner, member)
// A bool member that is set when a range is written as one value. Without it, the range is written as a pair.
#define SINGLE(owner, member) .single = offsetof(owner, member)
#define VARIANT(tag) (1U << (tag))

#define VALUE_TYPE(...) (&(const value_type_t){__VA_ARGS__})
#define BOOLEAN VALUE_TYPE(.kind = KIND_BOOLEAN)
#define INTEGER(low, high) VALUE_TYPE(.kind = KIND_INTEGER, .min = (low), .max = (high))
#define ADDRESS(low, high) VALUE_TYPE(.kind = KIND_INTEGER, .min = (low), .max = (high), .address = true)
#define NUMBER(low, high) VALUE_TYPE(.kind = KIND_NUMBER, .min = (low), .max = (high))
#define POSITIVE(high) VALUE_TYPE(.kind = KIND_NUMBER, .above_min = true, .max = (high))
#define TEXT VALUE_TYPE(.kind = KIND_TEXT)
#define CHOICE(list) VALUE_TYPE(.kind = KIND_CHOICE, .names = (list))
#define NUMBERED_CHOICE(list) VALUE_TYPE(.kind = KIND_CHOICE, .names = (list), .numbered = true)
#define COLOR VALUE_TYPE(.kind = KIND_COLOR)
#define REFERENCE(map_key) VALUE_TYPE(.kind = KIND_REFERENCE, .name = (map_key))
#define RANGE(of) VALUE_TYPE(.kind = KIND_RANGE, .element = (of))
#define CURVE(of) VALUE_TYPE(.kind = KIND_CURVE, .element = (of), .min = 1, .max = 256)
#define TUPLE(of, length) VALUE_TYPE(.kind = KIND_TUPLE, .element = (of), .min = (length), .max = (length))
#define VECTOR(limit) TUPLE(NUMBER(-(limit), limit), 3)
#define LIST(of, low, high) VALUE_TYPE(.kind = KIND_LIST, .element = (of), .min = (low), .max = (high))
#define MAP(of, high) VALUE_TYPE(.kind = KIND_MAP, .element = (of), .max = (high))
#define OBJECT_OF(title, owner, table)                                                                       \
    .kind = KIND_OBJECT, .name = (title), .size = sizeof(owner), .fields = (table),                          \
    .field_count = COUNT_OF(table)

// The bytes that a value of the type is stored in.
size_t value_size(const value_type_t *type);

// The bytes of one keyframe of a curve of such values.
size_t curve_key_size(const value_type_t *element);

// Where such a keyframe has its ease_t.
size_t curve_ease_offset(const value_type_t *element);

// The type and its limits in words: "a whole number from 1 to 255".
const char *value_describe(arena_t *arena, const value_type_t *type);

// Whether a tagged object with this tag has the field.
bool field_applies(const field_t *field, uint32_t tag);
