#include "cli/help.h"

#include "cli/option_text.h"

#include <string.h>

enum { WIDTH = 80, DESCRIPTION_COLUMN = 26 };

const char HELP_PURPOSE[] =
    "fire for the C64 and for particle engines: tables, code, scripts and frames from a JSON preset";
const char HELP_PRESET[] = "PRESET is a JSON file, - for standard input, or the name of a built-in preset.";
const char HELP_EXIT_STATUS[] =
    "0 done, 1 bad preset or input file, 2 bad usage, 3 I/O failure or cc65 or ffmpeg missing, "
    "4 a budget or baseline is missed.";

// Writes `heading`, then `text` wrapped in a column that starts at `indent`.
static void put_wrapped(const char *heading, const char *text, size_t indent, buffer_t *out) {
    buffer_puts(out, heading);
    size_t column = strlen(heading);
    bool starts_line = true;
    for (; *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " ");
        if (starts_line ? column > 0 && column + 2 > indent : column + 1 + length > WIDTH) {
            buffer_byte(out, '\n');
            column = 0;
            starts_line = true;
        }
        const size_t gap = starts_line ? indent - column : 1;
        buffer_printf(out, "%*s%.*s", (int)gap, "", (int)length, text);
        column += gap + length;
        text += length;
        starts_line = false;
    }
    buffer_byte(out, '\n');
}

const char *help_overview(arena_t *arena) {
    buffer_t out = {.arena = arena};
    put_wrapped("", arena_printf(arena, "firegen makes %s.", HELP_PURPOSE), 0, &out);
    buffer_puts(&out, "\nusage: firegen COMMAND [PRESET] [OPTION...]\n       firegen COMMAND --help\n       "
                      "firegen --version\n\nCommands:\n");
    for (const command_t *const *command = commands; *command; command++)
        put_wrapped(arena_printf(arena, "  %s", (*command)->name), (*command)->summary, 14, &out);
    buffer_printf(&out, "\n%s\n\n", HELP_PRESET);
    put_wrapped("", arena_printf(arena, "Exit status: %s", HELP_EXIT_STATUS), 0, &out);
    return buffer_text(&out);
}

const char *help_for_command(arena_t *arena, const command_t *command) {
    buffer_t out = {.arena = arena};
    put_wrapped("", arena_printf(arena, "firegen %s: %s.", command->name, command->summary), 0, &out);
    buffer_printf(&out, "\nusage: %s\n", command_usage(arena, command));
    if (command->operands == TAKES_WATCHED_PRESET)
        buffer_puts(&out, "\nPRESET is a JSON file, or the name of a built-in preset.\n");
    else if (command->operands <= TAKES_PRESETS)
        buffer_printf(&out, "\n%s\n", HELP_PRESET);
    buffer_puts(&out, "\nOptions:\n");
    const option_list_t options = option_table_of(arena, command->id);
    for (const option_t *option = options.items; option < options.items + options.count; option++)
        put_wrapped(arena_printf(arena, "  %s", option_synopsis(arena, option, command)),
                    option_description(arena, option), DESCRIPTION_COLUMN, &out);
    buffer_puts(&out, "\nExamples:\n");
    for (const example_t *example = command->examples; example->command_line; example++)
        put_wrapped(arena_printf(arena, "  %s", example->command_line), example->purpose, 6, &out);
    return buffer_text(&out);
}
