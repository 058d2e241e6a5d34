#include "preset/field.h"

#include "base/text.h"

const char *const ease_names[] = {"linear", "ease-in", "ease-out", "ease-in-out", "step", NULL};

size_t value_size(const value_type_t *type) {
    switch (type->kind) {
    case KIND_BOOLEAN: return sizeof(bool);
    case KIND_INTEGER:
    case KIND_CHOICE: return sizeof(int32_t);
    case KIND_NUMBER: return sizeof(double);
    case KIND_TEXT: return sizeof(const char *);
    case KIND_COLOR: return sizeof(color_t);
    case KIND_REFERENCE: return sizeof(reference_t);
    case KIND_RANGE: return 2 * value_size(type->element);
    case KIND_TUPLE: return (size_t)type->max * value_size(type->element);
    case KIND_CURVE:
    case KIND_LIST:
    case KIND_MAP: return sizeof(any_list_t);
    case KIND_OBJECT: break;
    }
    return type->size;
}

bool field_applies(const field_t *field, uint32_t tag) {
    return field->variants == 0 || (field->variants & VARIANT(tag)) != 0;
}

static const char *limit_text(arena_t *arena, const value_type_t *type, double limit) {
    if (type->address)
        return arena_printf(arena, "$%0*X", type->max > UINT8_MAX ? 4 : 2, (uint32_t)limit);
    return arena_printf(arena, "%.12g", limit);
}

static const char *describe_number(arena_t *arena, const value_type_t *type) {
    const char *noun = type->kind == KIND_INTEGER ? "a whole number" : "a number";
    const char *low = limit_text(arena, type, type->min), *high = limit_text(arena, type, type->max);
    return type->above_min ? arena_printf(arena, "%s above %s and at most %s", noun, low, high)
                           : arena_printf(arena, "%s from %s to %s", noun, low, high);
}

static const char *describe_length(arena_t *arena, const value_type_t *type) {
    if (type->min == type->max)
        return arena_printf(arena, "%.0f", type->min);
    return type->min > 0 ? arena_printf(arena, "%.0f to %.0f", type->min, type->max)
                         : arena_printf(arena, "up to %.0f", type->max);
}

const char *value_describe(arena_t *arena, const value_type_t *type) {
    const char *element = type->element ? value_describe(arena, type->element) : NULL;
    switch (type->kind) {
    case KIND_BOOLEAN: return "true or false";
    case KIND_INTEGER:
    case KIND_NUMBER: return describe_number(arena, type);
    case KIND_TEXT: return "text";
    case KIND_CHOICE:
        return arena_printf(arena, "%s%s", text_join(arena, type->names, "or"),
                            type->numbered ? " (or its number)" : "");
    case KIND_COLOR: return "a colour (#rrggbb, #rrggbbaa or transparent)";
    case KIND_REFERENCE: return arena_printf(arena, "a name from \"%s\"", type->name);
    case KIND_RANGE: return arena_printf(arena, "%s, or a range [low, high]", element);
    case KIND_CURVE: return arena_printf(arena, "%s, or a curve [[at, value], ...]", element);
    case KIND_TUPLE:
    case KIND_LIST:
        return arena_printf(arena, "a list of %s, each %s", describe_length(arena, type), element);
    case KIND_MAP:
        return arena_printf(arena, "an object of %s names, each %s", describe_length(arena, type), element);
    case KIND_OBJECT: break;
    }
    return arena_printf(arena, "an object (%s)", type->name);
}

size_t curve_key_size(const value_type_t *element) {
    return element->kind == KIND_COLOR ? sizeof(color_key_t) : sizeof(number_key_t);
}

size_t curve_ease_offset(const value_type_t *element) {
    return element->kind == KIND_COLOR ? offsetof(color_key_t, ease) : offsetof(number_key_t, ease);
}
