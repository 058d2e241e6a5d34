#include "particles/view/edge_fade.h"

#include "base/smoothstep.h"

#define SHEET_SHARE 0.1

double edge_fade_share(const scene_t *scene, const camera_t *camera, bool in_sheet) {
    if (scene->settings.has_edge_fade)
        return scene->settings.edge_fade;
    if (!in_sheet || scene->settings.background.a > 0)
        return 0;
    return camera->margin > 0 ? camera->margin : SHEET_SHARE;
}

static double edge_opacity(uint32_t at, uint32_t side, double margin) {
    return smoothstep(MIN(MIN(at, side - 1 - at) / margin, 1));
}

void edge_fade_apply(const image_t *image, double share, bool premultiplied) {
    const double margin = share * MIN(image->width, image->height);
    for (uint32_t y = 0; y < image->height; y++) {
        const double row_opacity = edge_opacity(y, image->height, margin);
        for (uint32_t x = 0; x < image->width; x++) {
            if (row_opacity == 1 && x >= margin) // nothing fades before the right margin
                x = MAX(x, image->width - 1 - (uint32_t)margin);
            uint8_t *pixel = image_pixel(image, x, y);
            if (!premultiplied && pixel[3] == 0)
                continue;
            const double opacity = row_opacity * edge_opacity(x, image->width, margin);
            for (size_t channel = premultiplied ? 0 : 3; channel < 4; channel++)
                pixel[channel] = (uint8_t)(pixel[channel] * opacity + 0.5);
        }
    }
}
