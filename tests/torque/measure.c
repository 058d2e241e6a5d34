// measure PREVIEW.png ENGINE.png: compares what two pictures against black cover, and the mean colour of
// that. It prints the engine's area, red, green and blue as percentages above the preview's.
#include "base/file.h"
#include "image/image_read.h"

#include <stdio.h>
#include <stdlib.h>

// A pixel is lit if a channel is above this.
enum { DARK = 16, LONGEST_FILE = 1 << 26 };

typedef struct {
    double area, color[3];
} coverage_t;

static coverage_t measure(arena_t *arena, const char *path) {
    buffer_t file = {.arena = arena};
    diag_t diag = {.arena = arena};
    image_t image;
    if (file_read(path, LONGEST_FILE, NOWHERE, &file, &diag) != STATUS_OK ||
        image_decode(arena, &file, path, NOWHERE, &image, &diag) != STATUS_OK) {
        fprintf(stderr, "measure: cannot read %s\n", path);
        exit(2);
    }
    coverage_t coverage = {0};
    for (uint32_t y = 0; y < image.height; y++)
        for (uint32_t x = 0; x < image.width; x++) {
            const uint8_t *rgb = image_pixel(&image, x, y);
            if (rgb[0] <= DARK && rgb[1] <= DARK && rgb[2] <= DARK)
                continue;
            coverage.area++;
            for (size_t i = 0; i < 3; i++)
                coverage.color[i] += rgb[i];
        }
    for (size_t i = 0; i < 3; i++)
        coverage.color[i] /= MAX(coverage.area, 1);
    return coverage;
}

static double percent_above(double engine, double preview) {
    return 100 * (engine - preview) / MAX(preview, 1);
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    arena_t *arena = arena_create(abort);
    const coverage_t preview = measure(arena, arguments[1]), engine = measure(arena, arguments[2]);
    printf("%+.1f", percent_above(engine.area, preview.area));
    for (size_t i = 0; i < 3; i++)
        printf(" %+.1f", percent_above(engine.color[i], preview.color[i]));
    putchar('\n');
    arena_destroy(arena);
    return 0;
}
