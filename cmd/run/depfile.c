#include "run/depfile.h"

#include "base/escape.h"

#include <string.h>

static status_t put_name(const run_t *run, const char *path, bool is_target, buffer_t *rule) {
    const char *escaped = escape_depfile(run->arena, path, is_target);
    if (!escaped)
        return diag_error(run->diag, NOWHERE,
                          "--depfile cannot list \"%s\": make has no way to spell ; = | \\ or a control "
                          "character in a name",
                          path);
    buffer_puts(rule, escaped);
    return STATUS_OK;
}

static status_t put_targets(const run_t *run, buffer_t *rule) {
    const options_t *options = run->options;
    if (options->common.depfile_target)
        return put_name(run, options->common.depfile_target, true, rule);
    if (run->written.count == 0 && options->common.report && strcmp(options->common.report, "-") != 0)
        return put_name(run, options->common.report, true, rule);
    if (run->written.count == 0 && options->render.shard.given &&
        options->output.path) // a shard with no frames
        return put_name(run, options->output.path, true, rule);
    if (run->written.count == 0)
        return diag_fail(run->diag, STATUS_BAD_USAGE, NOWHERE,
                         "--depfile needs a target for its rule; give -o FILE or --depfile-target NAME");
    for (size_t i = 0; i < run->written.count; i++) {
        buffer_puts(rule, i ? " \\\n" : "");
        TRY(put_name(run, run->written.items[i], true, rule));
    }
    return STATUS_OK;
}

static bool is_repeat(const path_list_t *paths, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (strcmp(paths->items[i], paths->items[index]) == 0)
            return true;
    return false;
}

status_t depfile_rule(const run_t *run, buffer_t *rule) {
    TRY(put_targets(run, rule));
    buffer_byte(rule, ':');
    // An empty rule for each input keeps make going when one is deleted.
    buffer_t empty_rules = {.arena = run->arena};
    for (size_t i = 0; i < run->inputs.count; i++) {
        if (is_repeat(&run->inputs, i))
            continue;
        buffer_puts(rule, " \\\n  ");
        TRY(put_name(run, run->inputs.items[i], false, rule));
        buffer_printf(&empty_rules, "%s:\n", escape_depfile(run->arena, run->inputs.items[i], false));
    }
    buffer_printf(rule, "\n%s", buffer_text(&empty_rules));
    return STATUS_OK;
}
