#include "cli/option_table.h"

#include "base/parallel.h"
#include "image/image.h"
#include "torque/export/paths_script.h"

#define IN(command) (1U << COMMAND_##command)
#define INTO(member) .offset = offsetof(options_t, member)

enum {
    C64_DATA = IN(TABLES) | IN(CHARSET),
    C64_CODE = IN(SPEEDCODE) | IN(PRG),
    PRESET_READERS = C64_DATA | C64_CODE | IN(PATHS) | IN(RENDER) | IN(EXPORT) | IN(CHECK),
    BUILD_STEPS = PRESET_READERS | IN(IMPORT),
    EVERY_COMMAND = (1U << COMMAND_COUNT) - 1,
    WITH_FORMATS = C64_DATA | IN(SPEEDCODE) | IN(PATHS) | IN(RENDER) | IN(MANUAL),
    MAX_FRAME = INT32_MAX,
};

#define CHOICES(...)                                                                                         \
    .choices = (const char *const[]) {                                                                       \
        __VA_ARGS__, NULL                                                                                    \
    }

// clang-format off
const option_t option_table[] = {
    {"output", 'o', OPTION_FILE, INTO(output), "FILE", EVERY_COMMAND,
     .help = "Write to FILE, not to standard output. Missing folders are created."},
    {"format", 'f', OPTION_TEXT, INTO(format_name), NULL, WITH_FORMATS,
     .help = "The output's format. Without it, the extension of -o decides, or else the first is used."},
    {"only", 0, OPTION_NAMES, INTO(only), "NAME,...", IN(TABLES) | IN(PATHS),
     .help = "Write only the tables or paths named."},

    {"level", 'O', OPTION_CHOICE, INTO(level), NULL, C64_CODE | IN(RENDER) | IN(CHECK),
     .help = "0 is the article's listing, 1 the fastest code with a constant time, 2 the fastest code.",
     .fallback = "2", CHOICES("0", "1", "2"), .target = FOR_C64},
    {"literals", 0, OPTION_CHOICE, INTO(literals), NULL, C64_DATA | IN(SPEEDCODE),
     .help = "How data bytes are spelt in source.", .fallback = "hex", CHOICES("hex", "decimal", "binary")},
    {"labels", 0, OPTION_FILE, INTO(labels), "FILE", IN(PRG),
     .help = "Also write a VICE label file."},
    {"linker-config", 0, OPTION_FILE, INTO(linker_config), "FILE", C64_CODE,
     .help = "Also write an ld65 configuration that matches the preset's memory map."},

    {"count", 0, OPTION_NUMBER, INTO(count), "N", IN(PATHS),
     .help = "Draw N flights of each ballistic path, in place of its own count.", .min = 1, .max = 100000},
    {"points", 0, OPTION_NUMBER, INTO(points), "N", IN(PATHS),
     .help = "The points on each arc, in the formats that list them.", .min = 2, .max = 100000},
    {"sets", 0, OPTION_NUMBER, INTO(sets), "N", IN(PATHS),
     .help = "Write N sets of flights, of which the engine picks one on each cast.", .min = 1, .max = PATHS_MAX_SETS},
    {"live", 0, OPTION_FLAG, INTO(live), NULL, IN(PATHS),
     .help = "Write a script that draws new flights each time it is loaded."},
    {"up", 0, OPTION_CHOICE, INTO(up), NULL, IN(PATHS),
     .help = "The axis that points up.", .fallback = "z", CHOICES("z", "y")},
    {"effect", 0, OPTION_TEXT, INTO(effect), "NAME", IN(IMPORT),
     .help = "The effect or emitter to import, when the scripts have several."},

    {"frames", 0, OPTION_PAIR, INTO(frames), "A[-B]", IN(RENDER),
     .help = "Render one frame, or A to B inclusive. Frames count from 0.", .max = MAX_FRAME, .separators = "-"},
    {"every", 0, OPTION_NUMBER, INTO(every), "N", IN(RENDER),
     .help = "Render every Nth frame.", .fallback = "1", .min = 1, .max = MAX_FRAME},
    {"shard", 0, OPTION_PAIR, INTO(shard), "I/N", IN(RENDER),
     .help = "Render part I of N of the frames. Parts count from 1.", .min = 1, .max = 1000000, .separators = "/"},
    {"jobs", 'j', OPTION_NUMBER, INTO(threads), "N", IN(RENDER) | IN(CHECK),
     .help = "Use N threads. The default is one for each processor.", .min = 1, .max = PARALLEL_MAX_THREADS},
    {"compression", 0, OPTION_CHOICE, INTO(compression), NULL, IN(RENDER),
     .help = "Write PNG data quickly, or as small as zlib can make it.", .fallback = "fast", CHOICES("fast", "small")},
    {"grid", 0, OPTION_PAIR, INTO(grid), "CxR", IN(RENDER),
     .help = "Make a sheet of C columns and R rows, spread evenly over the frames.", .min = 1, .max = 1024, .separators = "xX"},
    {"padding", 0, OPTION_NUMBER, INTO(padding), "N", IN(RENDER),
     .help = "Repeat the edge of each cell of a sheet N pixels outwards.", .max = 256},
    {"sheet-json", 0, OPTION_FILE, INTO(sheet_json), "FILE", IN(RENDER),
     .help = "Also write the sheet's frames as JSON for PixiJS, Phaser and Aseprite importers."},
    {"camera", 0, OPTION_TEXT, INTO(camera), "NAME", IN(RENDER),
     .help = "Use this camera, not the first. With \"all\", put {camera} in the output's name.", .target = FOR_PARTICLES},
    {"size", 0, OPTION_PAIR, 0, "WxH", IN(RENDER),
     .help = "The size of a frame, or of a sheet's cell, in pixels.", .min = 1, .max = IMAGE_MAX_SIDE, .separators = "xX",
     .preset_key = "size", .target = FOR_PARTICLES},
    {"fps", 0, OPTION_DECIMAL, 0, "N", IN(RENDER),
     .help = "Frames a second, as 24, 29.97 or 30000/1001.", .preset_key = "fps", .target = FOR_PARTICLES},
    {"alpha", 0, OPTION_CHOICE, INTO(alpha), NULL, IN(RENDER),
     .help = "How colour is stored when the background is transparent.", .fallback = "straight",
     CHOICES("straight", "premultiplied"), .target = FOR_PARTICLES},
    {"palette", 0, OPTION_TEXT, INTO(palette), "NAME|FILE", C64_DATA | IN(RENDER),
     .help = "The colours of pictures: colodore (the default), pepto or a VICE .vpl file.",
     CHOICES("colodore", "pepto"), .target = FOR_C64},
    {"scale", 0, OPTION_NUMBER, INTO(scale), "N", C64_DATA | IN(RENDER),
     .help = "Enlarge pictures N times.", .fallback = "1", .min = 1, .max = 16, .target = FOR_C64},
    {"border", 0, OPTION_FLAG, INTO(border), NULL, IN(RENDER),
     .help = "Show the border, at 384x272.", .target = FOR_C64},
    {"video", 0, OPTION_CHOICE, INTO(video), NULL, IN(RENDER),
     .help = "The machine whose step rate an animation has.", .fallback = "pal", CHOICES("pal", "ntsc"), .target = FOR_C64},
    {"cue", 0, OPTION_NAMES, INTO(cues), "STEP,...", IN(RENDER),
     .help = "Preview a call of fire_cue just before each of these steps.", .target = FOR_C64},

    {"baseline", 0, OPTION_FILE, INTO(baseline), "FILE", IN(CHECK),
     .help = "Compare pixels and generated code with the hashes in FILE."},
    {"update", 0, OPTION_FLAG, INTO(update), NULL, IN(CHECK),
     .help = "Write the hashes to the baseline instead."},

    {"set", 0, OPTION_REPEATED, INTO(edits), "KEY.PATH=VALUE", PRESET_READERS,
     .help = "Change the preset for this run. VALUE is JSON, or else text; null removes the key. Repeatable."},
    {"seed", 0, OPTION_OPTIONAL, INTO(seed), "N", BUILD_STEPS,
     .help = "The seed of all random choices.", .max = UINT32_MAX, .preset_key = "seed"},
    {"report", 0, OPTION_FILE, INTO(report), "FILE", BUILD_STEPS,
     .help = "Also write the run's figures and messages as JSON."},
    {"depfile", 0, OPTION_FILE, INTO(depfile), "FILE", BUILD_STEPS,
     .help = "Also write the files that were read, as a rule for make or ninja."},
    {"depfile-target", 0, OPTION_TEXT, INTO(depfile_target), "NAME", BUILD_STEPS,
     .help = "The target of that rule, in place of the output."},
    {"strict", 0, OPTION_FLAG, INTO(strict), NULL, BUILD_STEPS,
     .help = "Fail, with status 1, on any warning."},
    {"quiet", 'q', OPTION_FLAG, INTO(quiet), NULL, EVERY_COMMAND,
     .help = "Print no warnings, notes or progress."},
    {"help", 'h', OPTION_FLAG, INTO(help), NULL, EVERY_COMMAND,
     .help = "Show the command's options and examples."},
};
// clang-format on

const size_t option_count = COUNT_OF(option_table);
_Static_assert(COUNT_OF(option_table) <= 64, "options_t.given has a bit for each option");

bool option_applies(const option_t *option, const command_t *command) {
    return (option->commands >> command->id & 1) != 0;
}

const char *const *option_choices(arena_t *arena, const option_t *option, const command_t *command) {
    return option->letter == 'f' ? command_format_names(arena, command) : option->choices;
}

const char *option_synopsis(arena_t *arena, const option_t *option, const command_t *command) {
    buffer_t text = {.arena = arena};
    if (option->letter)
        buffer_printf(&text, "-%c, ", option->letter);
    buffer_printf(&text, "--%s", option->name);
    const char *const *choices = option_choices(arena, option, command);
    if (option->placeholder)
        buffer_printf(&text, " %s", option->placeholder);
    else
        for (size_t i = 0; choices && choices[i]; i++)
            buffer_printf(&text, "%c%s", i ? '|' : ' ', choices[i]);
    return buffer_text(&text);
}

const char *option_description(arena_t *arena, const option_t *option) {
    static const char *const target_labels[] = {"", "C64: ", "Particles: "};
    return arena_printf(arena, "%s%s%s", target_labels[option->target], option->help,
                        option->fallback ? arena_printf(arena, " Default: %s.", option->fallback) : "");
}
