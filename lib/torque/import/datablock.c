#include "torque/import/datablock.h"

#include "base/text.h"
#include "torque/import/round.h"
#include "torque/script/substitution.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LARGEST 100000.0 // of a coordinate or a time in a list
enum { FIELD_WORK = 64 };

// The commoner of the engine's stock colours.
static const struct {
    const char *name;
    uint32_t rgb;
} stock_colors[] = {
    {"black", 0x000000},     {"white", 0xFFFFFF},    {"gray", 0x808080},       {"silver", 0xC0C0C0},
    {"red", 0xFF0000},       {"green", 0x008000},    {"blue", 0x0000FF},       {"yellow", 0xFFFF00},
    {"cyan", 0x00FFFF},      {"magenta", 0xFF00FF},  {"orange", 0xFFA500},     {"purple", 0x800080},
    {"brown", 0xA52A2A},     {"gold", 0xFFD700},     {"lime", 0x00FF00},       {"maroon", 0x800000},
    {"navy", 0x000080},      {"olive", 0x808000},    {"teal", 0x008080},       {"violet", 0xEE82EE},
    {"crimson", 0xDC143C},   {"darkgray", 0xA9A9A9}, {"lightgray", 0xD3D3D3},  {"darkred", 0x8B0000},
    {"darkgreen", 0x006400}, {"darkblue", 0x00008B}, {"darkorange", 0xFF8C00}, {"orangered", 0xFF4500},
    {"lightblue", 0xADD8E6}, {"skyblue", 0x87CEEB},  {"tan", 0xD2B48C},
};

const char *datablock_item(datablock_t block, const char *field, uint32_t index) {
    return index ? script_printf(block.script, "%s[%u]", field, index) : field;
}

class_kind_t datablock_kind(datablock_t block) {
    return block.object ? engine_class_kind(block.object->class) : CLASS_OTHER;
}

static const field_slot_t *slot_of(datablock_t block, const char *field) {
    return block.object ? name_table_find(&block.object->fields, field) : NULL;
}

static const class_field_t *rule_of(datablock_t block, const char *field) {
    const size_t length = strcspn(field, "[");
    const char *name = field[length] ? script_printf(block.script, "%.*s", (int)length, field) : field;
    return block.object ? dialect_field(script_dialect(block.script), block.object->class, name) : NULL;
}

place_t datablock_place(datablock_t block, const char *field) {
    const field_slot_t *slot = slot_of(block, field);
    if (slot)
        return slot->substitution ? slot->substitution_place : slot->place;
    return block.object ? block.object->place : NOWHERE;
}

bool datablock_is_substituted(datablock_t block, const char *field) {
    const field_slot_t *slot = slot_of(block, field);
    return slot && slot->substitution;
}

const char *datablock_text(datablock_t block, const char *field) {
    script_t *script = block.script;
    const field_slot_t *slot = script_spend(script, FIELD_WORK) ? slot_of(block, field) : NULL;
    if (slot && slot->substitution) {
        const value_t value =
            substitution_evaluate(script, block.object, field, slot, block.index, block.copy);
        const char *text = value_text(script, value);
        if (value.unknown)
            script_warn(script, slot->substitution_place,
                        "the \"$$\" value of %s depends on the running game, so the %s is used", field,
                        slot->text ? "plain value" : "default");
        else if (*text && strcmp(text, "~~") != 0)
            return strcmp(text, "~0") == 0 ? "" : text;
    }
    if (slot && slot->unknown)
        script_warn(script, slot->place,
                    "%s calls a function or reads an object that import does not have; that part "
                    "counts as empty",
                    field);
    if (slot && slot->text)
        return value_text(script, (value_t){.text = slot->text});
    const class_field_t *rule = rule_of(block, field);
    return rule ? rule->fallback : "";
}

static double clamp_to_limits(datablock_t block, const char *field, double number) {
    const class_field_t *rule = rule_of(block, field);
    if (!rule)
        return 0;
    if (number >= rule->low && number <= rule->high)
        return number;
    if (rule->bits > 0 && number > rule->high && number < INT32_MAX) {
        const double left = fmax(round_number(dialect_wrapped(number, rule->high, rule->bits), 2), rule->low);
        script_warn(block.script, datablock_place(block, field),
                    "%s is %g, above %g, which %s wraps round to %g", rule->name, number, rule->high,
                    script_dialect(block.script)->title, left);
        return left;
    }
    const double kept = CLAMP(isnan(number) ? 0 : number, rule->low, rule->high);
    script_warn(block.script, datablock_place(block, field), "%s is %g, outside %g to %g; %g is used",
                rule->name, isnan(number) ? NAN : number, rule->low, rule->high, kept);
    return kept;
}

double datablock_number(datablock_t block, const char *field) {
    return clamp_to_limits(block, field, strtod(datablock_text(block, field), NULL));
}

int32_t datablock_integer(datablock_t block, const char *field) {
    return (int32_t)clamp_to_limits(block, field, (double)strtoll(datablock_text(block, field), NULL, 10));
}

bool datablock_flag(datablock_t block, const char *field) {
    return value_truth(block.script, (value_t){.text = datablock_text(block, field)});
}

// As in the engine, only spaces and tabs separate numbers, and other text counts as 0.
static number_list_t numbers_in(script_t *script, const char *text) {
    number_list_t numbers = {0};
    for (text += strspn(text, " \t"); *text && script_spend(script, FIELD_WORK);
         text += strspn(text, " \t")) {
        const size_t length = strcspn(text, " \t");
        const double number = strspn(text, "\n\r\v\f") < length ? strtod(text, NULL) : 0;
        ARRAY_PUSH(script_arena(script), &numbers, isnan(number) ? 0 : CLAMP(number, -LARGEST, LARGEST));
        text += length;
    }
    return numbers;
}

number_list_t datablock_numbers(datablock_t block, const char *field) {
    return numbers_in(block.script, datablock_text(block, field));
}

static double item_or(number_list_t numbers, size_t index, double fallback) {
    return index < numbers.count ? numbers.items[index] : fallback;
}

vec3_t datablock_vector(datablock_t block, const char *field) {
    const number_list_t numbers = datablock_numbers(block, field);
    return (vec3_t){item_or(numbers, 0, 0), item_or(numbers, 1, 0), item_or(numbers, 2, 0)};
}

color_t datablock_color(datablock_t block, const char *field) {
    const char *text = datablock_text(block, field);
    if (!isalpha((uint8_t)*text)) {
        const number_list_t parts = numbers_in(block.script, text);
        return (color_t){item_or(parts, 0, 0), item_or(parts, 1, 0), item_or(parts, 2, 0),
                         item_or(parts, 3, 1)};
    }
    for (size_t i = 0; i < COUNT_OF(stock_colors); i++) {
        const uint32_t rgb = stock_colors[i].rgb;
        if (text_same_name(stock_colors[i].name, text))
            return (color_t){(rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0, 1};
    }
    script_warn(block.script, datablock_place(block, field),
                "import knows no colour \"%.60s\"; white is used", text);
    return (color_t){1, 1, 1, 1};
}

uint32_t datablock_choice(datablock_t block, const char *field, const char *const *names, uint32_t fallback) {
    const char *text = datablock_text(block, field);
    const int32_t index = text_find_name(names, text);
    if (index < 0 && *text && script_spend(block.script, 64 * FIELD_WORK))
        script_warn(block.script, datablock_place(block, field),
                    "%s cannot be \"%.60s\", so it is ignored; %s", field, text,
                    text_advice(script_arena(block.script), names, text));
    return index < 0 ? fallback : (uint32_t)index;
}

datablock_t datablock_follow(datablock_t from, const char *name, place_t place, class_kind_t first,
                             class_kind_t last) {
    datablock_t linked = from;
    object_t *object = script_find(from.script, name);
    linked.object = object;
    if (!linked.object && *name && strcmp(name, "0") != 0)
        script_warn(from.script, place, "\"%.60s\" is not in the scripts that were named, so it is left out",
                    name);
    if (linked.object && (datablock_kind(linked) < first || datablock_kind(linked) > last)) {
        script_warn(from.script, place, "\"%.60s\" is a %.60s, which cannot stand here, so it is left out",
                    name, linked.object->class_name);
        linked.object = NULL;
    }
    if (linked.object)
        script_use(from.script, object);
    return linked;
}

datablock_t datablock_link(datablock_t block, const char *field, class_kind_t first, class_kind_t last) {
    return datablock_follow(block, datablock_text(block, field), datablock_place(block, field), first, last);
}

datablock_list_t datablock_links(datablock_t block, const char *field, class_kind_t kind) {
    datablock_list_t links = {0};
    const char *names = datablock_text(block, field);
    for (const char *name; (name = value_next_word(block.script, &names));) {
        const datablock_t linked = datablock_follow(block, name, datablock_place(block, field), kind, kind);
        if (linked.object)
            ARRAY_PUSH(script_arena(block.script), &links, linked);
    }
    return links;
}

const char *datablock_fingerprint(datablock_t block) {
    if (!block.object)
        return "";
    const name_table_t *fields = &block.object->fields;
    const char *text = script_printf(block.script, "%u", block.object->id);
    for (size_t i = 0; i < fields->capacity && script_spend(block.script, 2); i++) {
        const field_slot_t *slot = fields->slots[i].item;
        if (slot && slot->substitution)
            text = script_printf(block.script, "%s\n%s", text, datablock_text(block, fields->slots[i].name));
    }
    return text;
}

void datablock_warn_of_unsupported(datablock_t block) {
    for (const engine_class_t *class = block.object ? block.object->class : NULL; class;
         class = class->base) {
        const char *names = class->unsupported ? class->unsupported : "";
        for (const char *field; (field = value_next_word(block.script, &names));) {
            const char *text = datablock_text(block, field);
            if ((isalpha((uint8_t)*text) && strcasecmp(text, "false") != 0) || strpbrk(text, "123456789"))
                script_warn(block.script, datablock_place(block, field),
                            "a preset has nothing like %s, so it is left out", field);
        }
    }
}
