#include "particles/scene/rock.h"

static const rock_segment_t *segment_at(const rock_t *rock, double time) {
    const rock_segment_t *segment = rock->segments.items, *last = segment + rock->segments.count - 1;
    while (segment < last && segment[1].start <= time)
        segment++;
    return segment;
}

pose_t rock_pose(const rock_t *rock, double time) {
    const rock_segment_t *segment = segment_at(rock, time);
    return (pose_t){.position = flight_position(&segment->flight, time - segment->start),
                    .velocity = flight_velocity(&segment->flight, time - segment->start),
                    .cosine = 1};
}

double rock_angle(const rock_t *rock, double time) {
    return segment_angle(segment_at(rock, time), time);
}
