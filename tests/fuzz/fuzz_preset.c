// Presets through to every generator. Mutated text would seldom get past the reader, so the fuzzer's
// bytes instead make the choices of a walk over the field tables, favouring the limits. Some particle
// presets are instead full-scene.json with a few keys changed, so run it from the top of the checkout.
// To see the preset behind a crash file, run it with FUZZ_SHOW_PRESET=1.
#include "base/file.h"
#include "base/random.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/parse.h"
#include "preset/json.h"
#include "target/target.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MAX_DEPTH = 5, LONGEST_LIST = 4, MAX_LOAD = 12 };

static const char *const item_names[] = {"a", "b\"; */ <&>\n\\"};
static const char *const texts[] = {"puff", "flame", "wisp", "tongue", "trail", "glow",
                                    "fx_",  "0123",  ".#..", "bayer",  "",      "é \"x\"\n*/"};

typedef struct {
    arena_t *arena;
    const uint8_t *data;
    size_t size, used;
    uint64_t key;
} chooser_t;

// A number below `count`. Once the input runs out, choices come from a hash of it.
static uint32_t choose(chooser_t *chooser, uint32_t count) {
    const size_t at = chooser->used++;
    if (at >= chooser->size)
        return random_below(chooser->key, at, count);
    chooser->key = random_mix(chooser->key, chooser->data[at]);
    return chooser->data[at] % count;
}

static double make_number(chooser_t *chooser, const value_type_t *type) {
    const double least = type->above_min ? nextafter(type->min, INFINITY) : type->min;
    const double candidates[] = {
        least, type->max, 0, 1e-9, 0.5, 1,
        2,     -1,        3, 7,    20,  least + (type->max - least) * choose(chooser, 256) / 256};
    const double pick = candidates[choose(chooser, COUNT_OF(candidates))],
                 number = CLAMP(pick, least, type->max);
    return type->kind == KIND_INTEGER ? ceil(number) : number;
}

// These keys multiply the work. Their limits have tests of their own, and would only slow the search.
static void lighten(cJSON *value, bool in_loop) {
    static const char *const loads[] = {"rate",   "burst", "count",   "duration", "fps",
                                        "ignite", "burn",  "burnout", NULL};
    if (text_find_name(loads, value->string) < 0 && !(in_loop && strcmp(value->string, "life") == 0))
        return;
    if (cJSON_IsNumber(value))
        cJSON_SetNumberHelper(value, MIN(value->valuedouble, MAX_LOAD));
    for (cJSON *item = value->child; item; item = item->next) {
        cJSON *number =
            cJSON_IsArray(item) ? cJSON_GetArrayItem(item, 1) : item; // of a curve's key, or a range
        cJSON_SetNumberHelper(number, MIN(number->valuedouble, MAX_LOAD));
    }
}

static uint32_t choose_name(chooser_t *chooser, const char *const *names) {
    uint32_t count = 1;
    while (names[count])
        count++;
    return choose(chooser, count);
}

static cJSON *make_value(chooser_t *chooser, const value_type_t *type, uint32_t depth);

static bool holds_others(const field_t *field) {
    return field->type->kind == KIND_MAP || strcmp(field->key, "effects") == 0;
}

static cJSON *make_object(chooser_t *chooser, const value_type_t *type, uint32_t depth) {
    cJSON *object = cJSON_CreateObject();
    const uint32_t tag = type->tagged ? choose_name(chooser, type->fields[0].type->names) : 0;
    if (type->tagged)
        cJSON_AddStringToObject(object, type->fields[0].key, type->fields[0].type->names[tag]);
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field_applies(field, tag) && !cJSON_HasObjectItem(object, field->key) &&
            (field->required || (depth == 0 && holds_others(field)) || choose(chooser, 6) == 0))
            cJSON_AddItemToObject(object, field->key, make_value(chooser, field->type, depth + 1));
    }
    for (cJSON *member = object->child; member; member = member->next)
        lighten(member, false);
    return object;
}

static cJSON *make_list(chooser_t *chooser, const value_type_t *type, uint32_t depth) {
    cJSON *list = cJSON_CreateArray();
    const double wanted = depth > MAX_DEPTH ? 0 : 1 + choose(chooser, LONGEST_LIST);
    const uint32_t count = (uint32_t)CLAMP(wanted, type->min, type->max);
    for (uint32_t i = 0; i < count; i++) {
        cJSON *item = make_value(chooser, type->element, depth + 1);
        if (type->kind == KIND_CURVE) {
            cJSON *key = cJSON_CreateDoubleArray(&(double){floor(i / 2.0 * 3) / 4}, 1);
            cJSON_AddItemToArray(key, item);
            if (i > 0 && choose(chooser, 2))
                cJSON_AddItemToArray(key, cJSON_CreateString(ease_names[choose_name(chooser, ease_names)]));
            item = key;
        }
        cJSON_AddItemToArray(list, item);
    }
    return list;
}

static cJSON *make_value(chooser_t *chooser, const value_type_t *type, uint32_t depth) {
    switch (type->kind) {
    case KIND_BOOLEAN: return cJSON_CreateBool(choose(chooser, 2) != 0);
    case KIND_INTEGER:
    case KIND_NUMBER: return cJSON_CreateNumber(make_number(chooser, type));
    case KIND_TEXT: return cJSON_CreateString(texts[choose(chooser, COUNT_OF(texts))]);
    case KIND_CHOICE: return cJSON_CreateString(type->names[choose_name(chooser, type->names)]);
    case KIND_COLOR:
        return cJSON_CreateString(
            arena_printf(chooser->arena, "#%02xff00%02x", choose(chooser, 256), 85 * choose(chooser, 4)));
    case KIND_REFERENCE: return cJSON_CreateString(item_names[choose(chooser, COUNT_OF(item_names))]);
    case KIND_RANGE: {
        const double a = make_number(chooser, type->element), b = make_number(chooser, type->element);
        return cJSON_CreateDoubleArray((const double[]){MIN(a, b), MAX(a, b)}, 2);
    }
    case KIND_CURVE:
    case KIND_TUPLE:
    case KIND_LIST: return make_list(chooser, type, depth);
    case KIND_MAP: {
        cJSON *map = cJSON_CreateObject();
        for (size_t i = 0; i < COUNT_OF(item_names); i++)
            cJSON_AddItemToObject(map, item_names[i], make_value(chooser, type->element, depth + 1));
        return map;
    }
    case KIND_OBJECT: break;
    }
    return make_object(chooser, type, depth);
}

static void vary(chooser_t *chooser, cJSON *value, const value_type_t *type);

static void vary_object(chooser_t *chooser, cJSON *object, const value_type_t *type) {
    const char *tag_name = cJSON_GetStringValue(cJSON_GetObjectItem(object, type->fields[0].key));
    const uint32_t tag = type->tagged ? (uint32_t)text_find_name(type->fields[0].type->names, tag_name) : 0;
    for (const field_t *field = type->fields; field < type->fields + type->field_count; field++) {
        if (!field_applies(field, tag) || field->required)
            continue;
        cJSON *member = cJSON_GetObjectItem(object, field->key);
        if (member && holds_others(field)) {
            vary(chooser, member, field->type);
        } else if (!holds_others(field) && choose(chooser, 24) == 0) {
            cJSON_DeleteItemFromObject(object, field->key);
            member = make_value(chooser, field->type, MAX_DEPTH);
            cJSON_AddItemToObject(object, field->key, member);
            lighten(member, true);
        }
    }
}

static void vary(chooser_t *chooser, cJSON *value, const value_type_t *type) {
    if (type->kind == KIND_OBJECT)
        vary_object(chooser, value, type);
    else
        for (cJSON *item = value->child; item; item = item->next)
            vary(chooser, item, type->element);
}

static cJSON *make_preset(chooser_t *chooser, const run_t *run) {
    const value_type_t *type = target_of(run)->settings;
    if (run->preset.target != TARGET_PARTICLES || choose(chooser, 3) > 0) {
        cJSON *root = json_own(run->arena, make_object(chooser, type, 0));
        cJSON_AddStringToObject(root, "target", preset_target_names[run->preset.target]);
        return root;
    }
    const char *const file = "tests/fuzz/full-scene.json";
    buffer_t text = {.arena = run->arena};
    cJSON *root = NULL;
    if (file_read(file, 1 << 16, (place_t){0}, &text, run->diag) != STATUS_OK ||
        json_parse(run->arena, file, buffer_text(&text), text.size, &root, run->diag) != STATUS_OK)
        abort();
    vary(chooser, root, type);
    return root;
}

// Follows a path such as effects[0].rate, and removes the deepest member that it reaches.
static bool remove_member(cJSON *root, const char *path) {
    cJSON *owner = NULL, *member = NULL;
    for (cJSON *node = root; node && *path; path += strspn(path, "].[")) {
        cJSON *child = node->child;
        if (cJSON_IsArray(node))
            child = cJSON_GetArrayItem(node, (int)strtol(path, NULL, 10));
        else
            while (child && !(strncmp(path, child->string, strlen(child->string)) == 0 &&
                              strchr(".[", path[strlen(child->string)])))
                child = child->next;
        if (child)
            owner = node, member = child;
        path += child && child->string ? strlen(child->string) : strcspn(path, "].[");
        node = child;
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(owner, member));
    return member != NULL;
}

// Takes out what the model refuses, until the rest is accepted.
static bool build_model(run_t *run) {
    for (bool removed = true; removed;) {
        run->diag->messages.count = 0;
        if (target_of(run)->build(run) == STATUS_OK)
            return true;
        if (diag_count(run->diag, SEVERITY_ERROR) == 0)
            abort(); // a failure must say why
        const message_t *error = run->diag->messages.items;
        while (error->severity != SEVERITY_ERROR)
            error++;
        removed = error->place.key && remove_member(run->preset.root, error->place.key);
    }
    return false;
}

static void run_command(const run_t *loaded, const command_t *command, uint32_t format, level_t level) {
    arena_t *arena = loaded->arena;
    char *argv[] = {arena_printf(arena, "%s", command->name), arena_printf(arena, "-"),
                    arena_printf(arena, "-o/dev/null")};
    options_t options;
    optind = 0; // restarts getopt
    if (parse_options(arena, command, COUNT_OF(argv), argv, &options, loaded->diag) != STATUS_OK)
        abort();
    options.output.format = format;
    options.c64_code.level = level;
    options.render.threads = 1;
    options.common.quiet = true;
    run_t run = *loaded;
    run.command = command;
    run.options = &options;
    run.report = json_own(arena, cJSON_CreateObject());
    target_view_list_t views = {0};
    if (command == &check_command) {
        target_of(&run)->check(&run, &(buffer_t){.arena = arena}, NULL);
    } else if (command != &render_command) {
        command->run(&run);
    } else if (target_of(&run)->views(&run, 0, &views) == STATUS_OK) {
        const frame_source_t *source = &views.items[0].frames;
        const image_t image = image_create(arena, source->shape);
        void *worker = source->open(source->model, arena, 1);
        source->draw(worker, MIN(source->count / 3, 100), &image);
        source->draw(worker, MIN(source->count - 1, 200), &image);
    }
    for (size_t i = 0; i < run.outputs.count && command == &paths_command; i++)
        if (strstr(buffer_text(&run.outputs.items[i].contents), "nan") ||
            strstr(buffer_text(&run.outputs.items[i].contents), "inf "))
            abort();
}

static void run_generators(chooser_t *chooser, const run_t *run) {
    for (const command_t *const *each = commands; *each; each++) {
        const command_t *command = *each;
        // prg only adds the assembler to speedcode.
        const bool serves = command->operands == (operands_t)run->preset.target ||
                            command == &render_command || command == &check_command;
        if (serves && command != &prg_command)
            run_command(run, command,
                        command->formats ? choose_name(chooser, command_format_names(run->arena, command))
                                         : 0,
                        (level_t)choose(chooser, LEVEL_FASTEST + 1));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena_t *arena = arena_create(abort);
    chooser_t chooser = {.arena = arena, .data = data, .size = size};
    const target_id_t target = (target_id_t)choose(&chooser, TARGET_COUNT);
    diag_t diag = {.arena = arena};
    const options_t options = {
        .c64_code.level = LEVEL_FASTEST, .indexed.scale = 1, .render = {.every = 1, .threads = 1}};
    run_t run = {.arena = arena,
                 .diag = &diag,
                 .options = &options,
                 .preset = {.arena = arena, .name = "fuzzed", .target = target}};
    cJSON *root = run.preset.root = make_preset(&chooser, &run);
    if (target == TARGET_PARTICLES) {
        cJSON_DeleteItemFromObject(root, "size");
        cJSON_AddItemToObject(root, "size",
                              cJSON_CreateIntArray((const int[]){1 + (int)choose(&chooser, 70), 35}, 2));
    }
    if (getenv("FUZZ_SHOW_PRESET")) {
        buffer_t text = {.arena = arena};
        build_model(&run);
        json_print(root, &text);
        file_write(arena, "-", text.data, text.size, &diag);
    }
    if (build_model(&run))
        run_generators(&chooser, &run);
    arena_destroy(arena);
    return 0;
}
