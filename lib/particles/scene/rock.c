#include "particles/scene/rock.h"

static const hop_t *hop_at(const rock_t *rock, double time) {
    const hop_t *hop = rock->hops.items, *last = hop + rock->hops.count - 1;
    while (hop < last && hop[1].start <= time)
        hop++;
    return hop;
}

pose_t rock_pose(const rock_t *rock, double time) {
    const hop_t *hop = hop_at(rock, time);
    return (pose_t){.position = flight_position(&hop->flight, time - hop->start),
                    .velocity = flight_velocity(&hop->flight, time - hop->start),
                    .cosine = 1};
}

double rock_angle(const rock_t *rock, double time) {
    return hop_angle(hop_at(rock, time), time);
}
