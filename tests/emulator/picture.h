// One frame as colour indices: the display, and as much border as an NTSC machine has.
#pragma once

#include <stdint.h>

enum { PICTURE_WIDTH = 384, PICTURE_HEIGHT = 220, PICTURE_LEFT = 32, PICTURE_TOP = 10 };

typedef struct {
    uint8_t pixels[PICTURE_HEIGHT][PICTURE_WIDTH];
} picture_t;
