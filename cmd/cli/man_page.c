#include "cli/man_page.h"

#include "cli/help.h"
#include "cli/option_text.h"

// Writes a line of text, escaping the characters that roff would restyle or take for commands.
static void put_line(const char *macro, const char *text, buffer_t *out) {
    buffer_printf(out, "%s\\&", macro);
    for (; *text; text++) {
        switch (*text) {
        case '-': buffer_puts(out, "\\-"); break;
        case '\\': buffer_puts(out, "\\e"); break;
        case '\'': buffer_puts(out, "\\(aq"); break;
        case '"': buffer_puts(out, "\\(dq"); break;
        default: buffer_byte(out, (uint8_t)*text); break;
        }
    }
    buffer_byte(out, '\n');
}

static void put_entry(const char *term, const char *meaning, buffer_t *out) {
    put_line(".TP\n.B ", term, out);
    put_line("", meaning, out);
}

static void put_command(const command_t *command, buffer_t *out) {
    arena_t *arena = out->arena;
    put_line(".SS ", command_usage(arena, command), out);
    put_line("", arena_printf(arena, "%s: %s.", command->name, command->summary), out);
    const option_list_t options = option_table_of(arena, command->id);
    for (const option_t *option = options.items; option < options.items + options.count; option++)
        put_entry(option_synopsis(arena, option, command), option_description(arena, option), out);
    buffer_puts(out, ".PP\nExamples:\n");
    for (const example_t *example = command->examples; example->command_line; example++)
        put_entry(example->command_line, example->purpose, out);
}

void man_page_write(buffer_t *out) {
    buffer_puts(out, ".TH FIREGEN 1 \"\" \"firegen " FIREGEN_VERSION "\"\n.nh\n.ad l\n.SH NAME\n");
    buffer_printf(out, "firegen \\- %s\n", HELP_PURPOSE);
    buffer_puts(out,
                ".SH SYNOPSIS\n.B firegen\n.I COMMAND\n.RI [ PRESET ]\n.RI [ OPTION ...]\n.SH DESCRIPTION\n");
    put_line("", HELP_PRESET, out);
    put_line("",
             "Files that a preset names are relative to the preset. Output goes to standard output unless -o "
             "is given; messages and progress go to standard error. \"firegen manual -f c64\" and "
             "\"firegen manual -f particles\" list every key of a preset.",
             out);
    buffer_puts(out, ".SH COMMANDS\n");
    for (const command_t *const *command = commands; *command; command++)
        put_command(*command, out);
    buffer_puts(out, ".SH ENVIRONMENT\n");
    put_entry("NO_COLOR", "When set and not empty, messages have no colour.", out);
    put_entry("FIREGEN_KERNEL", "Forces one of the rasteriser's instruction sets. All give the same pixels.",
              out);
    put_entry("TMPDIR", "Where prg keeps the assembler's files while it runs.", out);
    put_line(".SH EXIT STATUS\n", HELP_EXIT_STATUS, out);
    buffer_puts(out, ".SH SEE ALSO\n.BR ca65 (1),\n.BR ld65 (1),\n.BR ffmpeg (1)\n");
}
