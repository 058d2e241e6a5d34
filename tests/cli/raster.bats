#!/usr/bin/env bats
# The rasteriser's kernels, forced from the command line.
load common

# draws_as_baseline KERNEL
draws_as_baseline() {
    local mode frames=(firegen render fire-tower --camera close --size 333x187 --frames 45-135 --every 45 -f apng)
    run env FIREGEN_KERNEL="$1" firegen render torch --size 8x8 --frames 0 -o probe.png
    [[ $output != *"$1 needs an x86-64 processor with AVX"* ]] || skip "this processor cannot run it"
    for mode in two-pass soft; do
        same_output env FIREGEN_KERNEL=baseline "${frames[@]}" --set "pools.cloud.mode=$mode" \
            -- env FIREGEN_KERNEL="$1" "${frames[@]}" --set "pools.cloud.mode=$mode"
    done
}

@test "the AVX2 kernel draws the baseline kernel's Fire Tower" {
    draws_as_baseline avx2
}

@test "the AVX-512 kernel draws the baseline kernel's Fire Tower" {
    draws_as_baseline avx512
}

@test "a kernel that does not exist is refused" {
    FIREGEN_KERNEL=sse9 refused 2 'FIREGEN_KERNEL: "sse9" is not baseline, avx2 or avx512' \
        firegen render fire-tower --frames 0 -o frame.png
    [ ! -e frame.png ]
}
