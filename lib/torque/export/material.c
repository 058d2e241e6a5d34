#include "torque/export/material.h"

#include "torque/export/limitation.h"

void material_note_limitations(exporter_t *exporter) {
    const scene_t *scene = exporter->scene;
    for (size_t i = 0; i < scene->materials.count; i++) {
        const origin_t *origin = &scene->materials.items[i].origin;
        const material_settings_t *settings = &scene->materials.items[i].look.settings->material;
        limitation_note(exporter, material_has_ramp(settings), origin, "ramp", "Torque3D has no ramps");
        limitation_note(exporter, material_erodes(settings), origin, "erosion", "Torque3D has no erosion");
        limitation_note(exporter, settings->churn > 0, origin, "churn",
                        "in Torque3D the texture stands still");
        limitation_note(exporter, settings->blend_cells, origin, "blend_cells",
                        "Torque3D cuts from one cell to the next");
        limitation_note(exporter, settings->lit, origin, "lit",
                        "Torque3D's particles take no lights and cast no shadows");
    }
    const film_settings_t *film = &scene->settings.film;
    limitation_note(exporter, film->has_exposure || film->bloom > 0, &scene->settings.origin,
                    film->has_exposure ? "exposure" : "bloom",
                    "in Torque3D exposure and bloom belong to the level, so the script does not set them");
}
