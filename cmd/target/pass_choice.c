#include "target/pass_choice.h"

#include "base/text.h"
#include "target/render_plan.h"

#define misuse(run, ...) diag_fail((run)->diag, STATUS_BAD_USAGE, NOWHERE, __VA_ARGS__)

static status_t check_format(const run_t *run) {
    const particle_view_options_t *options = &run->options->particle_view;
    const render_format_t format = render_format_of(run->options);
    if (format == RENDER_PNG || format == RENDER_APNG || format == RENDER_SHEET)
        return STATUS_OK;
    if (options->passes.count > 0 || options->bits == BITS_16)
        return misuse(run, "--pass and --bits 16 are for -f png, apng and sheet, which keep every value");
    if (alpha_is_linear(options->alpha) && format != RENDER_WEBM && format != RENDER_Y4M)
        return misuse(run, "--alpha %s needs a format with an alpha channel, such as png or sheet",
                      alpha_form_names[options->alpha]);
    return STATUS_OK;
}

status_t pass_choose(const run_t *run, bool indexed, pass_choice_t *choice) {
    const particle_view_options_t *options = &run->options->particle_view;
    TRY(check_format(run));
    bool wanted[PASS_COUNT] = {[PASS_COLOR] = options->passes.count == 0};
    for (size_t i = 0; i < options->passes.count; i++) {
        const char *name = options->passes.items[i];
        const int32_t id = text_find_name(pass_names, name);
        if (id >= 0)
            wanted[id] = true;
        else if (text_same_name(name, "six-way"))
            wanted[PASS_SIX_WAY_A] = wanted[PASS_SIX_WAY_B] = true;
        else
            return misuse(run, "there is no pass \"%s\"; %s", name,
                          text_advice(run->arena, pass_option_names, name));
    }
    *choice =
        (pass_choice_t){.are_named = options->passes.count > 0 ||
                                     placeholder_is_in(run->options->output.path, PLACEHOLDER_PASS) ||
                                     placeholder_is_in(run->options->render.sheet_json, PLACEHOLDER_PASS)};
    for (pass_id_t id = PASS_COLOR; id < PASS_COUNT; id++)
        if (wanted[id])
            choice->items[choice->count++] = (pass_desc_t){id, options->alpha, options->bits == BITS_16,
                                                           .step = run->options->render.every};
    if (indexed && (choice->count > 1 || !wanted[PASS_COLOR] || options->bits == BITS_16))
        return misuse(run,
                      "pixel art has only its colour pass, in 8 bits; for the rest, give --palette none");
    return STATUS_OK;
}
