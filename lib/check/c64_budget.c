#include "check/c64_budget.h"

status_t c64_budget_hold(arena_t *arena, const module_t *module, diag_t *diag) {
    const fire_budget_t *budget = &module->fire->settings->budget;
    const host_settings_t *host = &module->fire->settings->host;
    const uint32_t frames = module->paces[VIDEO_PAL].needed_frames;
    const struct {
        const origin_t *origin;
        const char *key, *subject;
        uint32_t limit, used; // a limit of 0 is none
    } rows[] = {
        {&budget->origin, "cycles", "the slowest step", budget->cycles, module->timing.worst},
        {&budget->origin, "frames", "on PAL the slowest step", budget->frames, frames},
        {&budget->origin, "bytes", "the module", budget->bytes, module_bytes(module)},
        {&host->origin, "frames", "on PAL the slowest step", host->frames, frames},
    };
    status_t status = STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].limit != 0 && rows[i].used > rows[i].limit)
            status = diag_fail(diag, STATUS_MISSED, place_key(arena, rows[i].origin->place, rows[i].key),
                               "%s takes %u %s, which is %u over the budget of %u", rows[i].subject,
                               rows[i].used, rows[i].key, rows[i].used - rows[i].limit, rows[i].limit);
    return status;
}
