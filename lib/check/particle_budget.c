#include "check/particle_budget.h"

uint32_t particle_budget_step(const scene_t *scene) {
    const load_budget_t *budget = &scene->settings.budget;
    return budget->has_particles || budget->has_overdraw ? 1 : load_quick_step(scene);
}

status_t particle_budget_hold_count(arena_t *arena, const load_budget_t *budget, peak_t peak, diag_t *diag) {
    if (budget->has_particles && peak.value > budget->particles)
        return diag_fail(diag, STATUS_MISSED, place_key(arena, budget->origin.place, "particles"),
                         "%.0f particles are alive in frame %u, which is %.0f over the budget of %u",
                         peak.value, peak.frame, peak.value - budget->particles, budget->particles);
    return STATUS_OK;
}

status_t particle_budget_hold_overdraw(arena_t *arena, const load_budget_t *budget, peak_t peak,
                                       const char *camera, diag_t *diag) {
    if (budget->has_overdraw && peak.value > budget->overdraw)
        return diag_fail(
            diag, STATUS_MISSED, place_key(arena, budget->origin.place, "overdraw"),
            "the overdraw is %.4g in frame %u from camera \"%s\", which is over the budget of %g", peak.value,
            peak.frame, camera, budget->overdraw);
    return STATUS_OK;
}
