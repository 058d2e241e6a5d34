// Film: how light past white becomes a picture. Without it light clips, channel by channel. With it the
// kernels keep light at a fraction of its size, which leaves room above white, and then roll it off.
#pragma once

#include <stdint.h>

typedef struct {
    float exposure;  // multiplies all light; 0 for no film
    float bloom;     // the share of the light above `threshold` that also spreads; 0 for none
    float threshold; // after the exposure
    float radius;    // of the widest glow, in pixels
} film_t;

// Exposed light is kept as it is up to the knee, and is pure white where its brightest channel is FILM_WHITE.
#define FILM_KNEE 0.7F
#define FILM_WHITE 8.0F

// How much of its hue light keeps as it passes the knee. Rolling each channel off alone would turn orange to
// lemon, and keeping all of the hue would turn it pink on its way to white.
#define FILM_HUE_KEPT 0.4F

// How many times the kernels halve light, so that it reaches FILM_WHITE when exposed.
static inline uint32_t film_headroom(film_t film) {
    enum { MAX_HALVINGS = 6 };
    uint32_t halvings = 0;
    while (film.exposure > 0 && halvings < MAX_HALVINGS &&
           (float)(1U << halvings) * film.exposure < FILM_WHITE)
        halvings++;
    return halvings;
}
