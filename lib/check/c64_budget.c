#include "check/c64_budget.h"

#include "c64/analysis/speed.h"

status_t c64_budget_hold(arena_t *arena, const module_t *module, diag_t *diag) {
    const fire_budget_t *budget = &module->fire->settings->budget;
    const uint32_t worst = module->timing.worst;
    const struct {
        const char *key, *subject;
        uint32_t limit, used; // a limit of 0 is none
    } rows[] = {
        {"cycles", "the slowest step", budget->cycles, worst},
        {"frames", "on PAL the slowest step", budget->frames, speed_frames(worst, VIDEO_PAL)},
        {"bytes", "the module", budget->bytes, module_bytes(module)},
    };
    status_t status = STATUS_OK;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].limit != 0 && rows[i].used > rows[i].limit)
            status = diag_fail(diag, STATUS_MISSED, place_key(arena, budget->origin.place, rows[i].key),
                               "%s takes %u %s, which is %u over the budget of %u", rows[i].subject,
                               rows[i].used, rows[i].key, rows[i].used - rows[i].limit, rows[i].limit);
    return status;
}
