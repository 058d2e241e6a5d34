#!/usr/bin/env bash

# speckles FILE WIDTH HEIGHT DOT_WIDTH DOT_HEIGHT RGB...: random dots of those colours, on a transparent ground
# but for the corners.
speckles() {
    awk -v w="$2" -v h="$3" -v dw="$4" -v dh="$5" -v list="${*:6}" 'BEGIN {
        n = split(list, colors); srand(w + h)
        print "P3", w, h, 255
        for (y = 0; y < h; y++) for (x = 0; x < w; x++) {
            dot = int(x / dw) "," int(y / dh)
            if (!(dot in picks)) picks[dot] = (x == 0 || x == w - dw) && (y == 0 || y == h - dh) ? 1 : int(rand() * (n + 1))
            rgb = picks[dot] ? colors[picks[dot]] : "1,2,3"; gsub(",", " ", rgb); print rgb
        } }' | ffmpeg -v error -y -f ppm_pipe -i - -vf format=rgba,colorkey=0x010203:0.01 "$1"
}

export WHITE=255,255,255 RED=255,0,0 BLUE=0,0,255 CYAN=117,206,200
