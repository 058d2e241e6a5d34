#!/usr/bin/env bats
load common

@test "every kernel that the processor has draws the same Fire Tower" {
    local mode kernel frames=(fire-tower --camera close --size 333x187 --frames 45-135 --every 45 -f apng)
    for mode in two-pass soft; do
        firegen render "${frames[@]}" --set "pools.cloud.mode=$mode" -o fastest.png
        for kernel in baseline avx2 avx512; do
            FIREGEN_KERNEL=$kernel run firegen render "${frames[@]}" --set "pools.cloud.mode=$mode" -o forced.png
            if [ "$status" -eq 0 ]; then
                cmp fastest.png forced.png
            else
                [[ $output == *"$kernel needs an x86-64 processor with AVX"* ]]
            fi
        done
    done
}

@test "a kernel that does not exist is refused" {
    FIREGEN_KERNEL=sse9 refused 2 'FIREGEN_KERNEL: "sse9" is not baseline, avx2 or avx512' \
        firegen render fire-tower --frames 0 -o frame.png
    [ ! -e frame.png ]
}
