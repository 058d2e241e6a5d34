#include "torque/bake/keys.h"

#include <math.h>
#include <string.h>

// A key that is missed by less than this is not worth having.
#define UNSEEN_ERROR 0.004

typedef struct {
    const particle_key_t *samples;
    bool times_alpha;
    double largest;
} chooser_t;

static particle_key_t between(const particle_key_t *from, const particle_key_t *to, double at) {
    const double share = (at - from->at) / (to->at - from->at);
    particle_key_t key = {at, .size = from->size + (to->size - from->size) * share};
    for (size_t i = 0; i < 4; i++)
        key.color[i] = from->color[i] + (to->color[i] - from->color[i]) * share;
    return key;
}

// Light is compared by its cube root, which is about how it is seen.
static double difference(const chooser_t *chooser, const particle_key_t *a, const particle_key_t *b) {
    double most = fmax(fabs(a->size - b->size) / chooser->largest, fabs(a->color[3] - b->color[3]) / 2);
    for (size_t i = 0; i < 3; i++)
        most = fmax(most, fabs(cbrt(a->color[i] * (chooser->times_alpha ? a->color[3] : 1)) -
                               cbrt(b->color[i] * (chooser->times_alpha ? b->color[3] : 1))));
    return most;
}

// How badly the samples between two others are missed without keys of their own.
static double gap_error(const chooser_t *chooser, size_t from, size_t to) {
    const particle_key_t *samples = chooser->samples;
    double most = 0;
    for (size_t i = from + 1; i < to; i++) {
        const particle_key_t line = between(&samples[from], &samples[to], samples[i].at);
        most = fmax(most, difference(chooser, &line, &samples[i]));
    }
    return most;
}

// Rounding the channels of a dark colour one by one would tint it, so one that is nearly grey is made quite
// grey.
static void round_color(double color[4]) {
    const double mean = (color[0] + color[1] + color[2]) / 3;
    const double spread = fmax(color[0], fmax(color[1], color[2])) - fmin(color[0], fmin(color[1], color[2]));
    const bool grey = mean * KEY_COLOR_STEPS < 8 && spread * KEY_COLOR_STEPS < 1.5;
    for (size_t i = 0; i < 4; i++)
        color[i] = round((grey && i < 3 ? mean : color[i]) * KEY_COLOR_STEPS) / KEY_COLOR_STEPS;
}

particle_keys_t keys_choose(const particle_key_t *samples, size_t count, bool times_alpha) {
    chooser_t chooser = {samples, times_alpha, 1e-9};
    struct {
        size_t sample;
        double loss;
    } kept[KEY_STEPS + 1] = {{0}};
    for (size_t i = 0; i < count; i++)
        chooser.largest = fmax(chooser.largest, samples[i].size);
    for (size_t i = 0; i < count; i++) {
        kept[i].sample = i;
        kept[i].loss = i > 0 && i + 1 < count ? gap_error(&chooser, i - 1, i + 1) : INFINITY;
    }
    particle_keys_t keys = {0};
    while (count > 2) {
        size_t least = 1;
        for (size_t i = 2; i + 1 < count; i++)
            least = kept[i].loss < kept[least].loss ? i : least;
        if (count <= ENGINE_MAX_KEYS && kept[least].loss > UNSEEN_ERROR)
            break;
        keys.error = fmax(keys.error, kept[least].loss);
        memmove(&kept[least], &kept[least + 1], (--count - least) * sizeof *kept);
        for (size_t i = MAX(least - 1, 1); i <= least && i + 1 < count; i++)
            kept[i].loss = gap_error(&chooser, kept[i - 1].sample, kept[i + 1].sample);
    }
    for (; keys.count < count; keys.count++) {
        particle_key_t *key = &keys.items[keys.count];
        *key = samples[kept[keys.count].sample];
        round_color(key->color);
    }
    return keys;
}

particle_key_t keys_at(const particle_keys_t *keys, double at) {
    uint32_t next = 1;
    while (next + 1 < keys->count && keys->items[next].at < at)
        next++;
    return between(&keys->items[next - 1], &keys->items[next], at);
}
