#include "cli/option_text.h"

#include "base/buffer.h"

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
