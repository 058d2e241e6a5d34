#!/usr/bin/env bats
# Heaters over gumbo's fire, frame by frame.
load machine

LOGO='heaters=[{"text": "HOT", "size": 7, "y": 9}]'
BOBS=(--set 'paths={"b": {"count": 20, "ballistic": {"speed": [11, 16], "elevation": [65, 85]}}}'
    --set 'heaters=[{"path": "b", "stagger": 3, "height": 1}]')

@test "every frame of a burning logo is one of render's" {
    whole pal 2 2 420 gumbo --set "$LOGO"
}

@test "every frame of twenty bobs is one of render's" {
    whole pal 2 2 420 gumbo "${BOBS[@]}"
}

@test "heaters alone show the same on every display, also when the C64 unrolls them" {
    local display
    for display in plain smooth multicolor; do
        whole pal 2 60 130 gumbo "${BOBS[@]}" --set source=false --set 'show=[{"ignite": 20}]' --set host.frames=2 --set area.y=11 \
            --set 'heaters=[{"text": "A", "size": 7, "x": 2, "y": 5}, {"path": "b", "stagger": 3}]' \
            --set display=$display --set ramp=null --set unroll=runtime
    done
}

@test "every frame of a fire with hidden rows is one of render's" {
    whole pal 2 2 200 gumbo --set source.hidden_rows=2
}
