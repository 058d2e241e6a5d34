#include "image/dds_read.h"

#include <string.h>

// Offsets in the file. The DX10 extension follows the header when the four-character code is "DX10".
enum {
    AT_HEIGHT = 12,
    AT_WIDTH = 16,
    AT_FLAGS = 80,
    AT_CODE = 84,
    AT_BITS = 88,
    AT_MASKS = 92,
    HEADER_BYTES = 128,
    AT_DXGI_FORMAT = 128,
    AT_ALPHA_MODE = 144,
    DX10_HEADER_BYTES = 148,
};
enum { HAS_ALPHA = 0x1, ONLY_ALPHA = 0x2, HAS_CODE = 0x4, IS_RGB = 0x40, IS_GREY = 0x20000 };
enum { ALPHA_MODE_PREMULTIPLIED = 2, BLOCK_SIDE = 4, BLOCK_PIXELS = 16, ALPHA = 3 };

typedef enum { DDS_UNKNOWN, DDS_MASKED, DDS_BC1, DDS_BC2, DDS_BC3 } dds_coding_t;

typedef struct {
    dds_coding_t coding;
    uint32_t bytes;    // of a pixel, or of a block
    uint32_t masks[4]; // the bits of red, green, blue and alpha in a pixel
    bool premultiplied;
} dds_format_t;

static const struct {
    const char *code;
    dds_format_t format;
} coded_formats[] = {
    {"DXT1", {DDS_BC1, .bytes = 8}},  {"DXT2", {DDS_BC2, 16, .premultiplied = true}},
    {"DXT3", {DDS_BC2, .bytes = 16}}, {"DXT4", {DDS_BC3, 16, .premultiplied = true}},
    {"DXT5", {DDS_BC3, .bytes = 16}},
};

// By DXGI_FORMAT. A run of numbers holds the typeless, plain and sRGB forms of one layout.
static const struct {
    uint32_t first, last;
    dds_format_t format;
} dxgi_formats[] = {
    {23, 24, {DDS_MASKED, 4, .masks = {0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000}}},
    {27, 29, {DDS_MASKED, 4, .masks = {0xFF, 0xFF00, 0xFF0000, 0xFF000000}}},
    {60, 61, {DDS_MASKED, 1, .masks = {0xFF, 0xFF, 0xFF, 0}}},
    {65, 65, {DDS_MASKED, 1, .masks = {0, 0, 0, 0xFF}}},
    {70, 72, {DDS_BC1, .bytes = 8}},
    {73, 75, {DDS_BC2, .bytes = 16}},
    {76, 78, {DDS_BC3, .bytes = 16}},
    {85, 85, {DDS_MASKED, 2, .masks = {0xF800, 0x7E0, 0x1F, 0}}},
    {86, 86, {DDS_MASKED, 2, .masks = {0x7C00, 0x3E0, 0x1F, 0x8000}}},
    {87, 87, {DDS_MASKED, 4, .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {88, 88, {DDS_MASKED, 4, .masks = {0xFF0000, 0xFF00, 0xFF, 0}}},
    {90, 91, {DDS_MASKED, 4, .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000}}},
    {92, 93, {DDS_MASKED, 4, .masks = {0xFF0000, 0xFF00, 0xFF, 0}}},
    {115, 115, {DDS_MASKED, 2, .masks = {0xF00, 0xF0, 0xF, 0xF000}}},
};

static uint64_t little_endian(const uint8_t *bytes, uint32_t count) {
    uint64_t value = 0;
    while (count-- > 0)
        value = value << 8 | bytes[count];
    return value;
}

static uint32_t word_at(const uint8_t *bytes, size_t offset) {
    return (uint32_t)little_endian(bytes + offset, 4);
}

static dds_format_t dxgi_format(const uint8_t *header) {
    const uint32_t number = word_at(header, AT_DXGI_FORMAT);
    dds_format_t format = {.coding = DDS_UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(dxgi_formats); i++)
        if (number >= dxgi_formats[i].first && number <= dxgi_formats[i].last)
            format = dxgi_formats[i].format;
    format.premultiplied = (header[AT_ALPHA_MODE] & 7) == ALPHA_MODE_PREMULTIPLIED;
    return format;
}

static dds_format_t classic_format(const uint8_t *header) {
    const uint32_t flags = word_at(header, AT_FLAGS), bits = word_at(header, AT_BITS);
    for (size_t i = 0; flags & HAS_CODE && i < COUNT_OF(coded_formats); i++)
        if (memcmp(header + AT_CODE, coded_formats[i].code, 4) == 0)
            return coded_formats[i].format;
    if (flags & HAS_CODE || !(flags & (IS_RGB | IS_GREY | ONLY_ALPHA)) || bits == 0 || bits > 32 || bits % 8)
        return (dds_format_t){.coding = DDS_UNKNOWN};
    dds_format_t format = {DDS_MASKED, .bytes = bits / 8};
    for (size_t i = 0; flags & (IS_RGB | IS_GREY) && i < ALPHA; i++)
        format.masks[i] = word_at(header, AT_MASKS + (flags & IS_GREY ? 0 : 4 * i));
    if (flags & (HAS_ALPHA | ONLY_ALPHA))
        format.masks[ALPHA] = word_at(header, AT_MASKS + 4 * ALPHA);
    return format;
}

// A channel with no bits is 0 in a colour and full in alpha, but alpha alone is white, so that it can be
// tinted.
static void read_masked(const uint8_t *data, const dds_format_t *format, const image_t *image) {
    const size_t count = (size_t)image->width * image->height;
    const bool has_color = format->masks[0] || format->masks[1] || format->masks[2];
    for (size_t channel = 0; channel < PIXELS_RGBA; channel++) {
        const uint32_t mask = format->masks[channel];
        const double scale = mask ? 255.0 / mask : 0;
        const double base = !mask && (channel == ALPHA || !has_color) ? 255 : 0.5;
        for (size_t i = 0; i < count; i++) {
            const uint32_t bits = (uint32_t)little_endian(data + i * format->bytes, format->bytes) & mask;
            image->pixels[i * PIXELS_RGBA + channel] = (uint8_t)(base + bits * scale);
        }
    }
}

// `step` of `steps` along the way from a to b.
static uint8_t between(uint32_t a, uint32_t b, uint32_t step, uint32_t steps) {
    return (uint8_t)((a * (steps - step) + b * step + steps / 2) / steps);
}

// Two 5:6:5 colours, and two bits a pixel to pick one of them or a mix. In BC1 alone, ends in rising order
// mean one mix and transparent black.
static void read_colors(const uint8_t *block, bool may_be_clear, uint8_t pixels[BLOCK_PIXELS][PIXELS_RGBA]) {
    static const uint32_t shifts[] = {11, 5, 0}, tops[] = {31, 63, 31};
    const uint32_t first = word_at(block, 0) & 0xFFFF, second = word_at(block, 0) >> 16;
    const bool has_clear = may_be_clear && first <= second;
    uint8_t colors[4][PIXELS_RGBA] = {{[ALPHA] = 255}, {[ALPHA] = 255}, {[ALPHA] = 255}, {0}};
    for (size_t i = 0; i < ALPHA; i++) {
        colors[0][i] = between(0, 255, first >> shifts[i] & tops[i], tops[i]);
        colors[1][i] = between(0, 255, second >> shifts[i] & tops[i], tops[i]);
        colors[2][i] = between(colors[0][i], colors[1][i], 1, has_clear ? 2 : 3);
        colors[3][i] = has_clear ? 0 : between(colors[0][i], colors[1][i], 2, 3);
    }
    colors[3][ALPHA] = has_clear ? 0 : 255;
    for (size_t i = 0; i < BLOCK_PIXELS; i++)
        memcpy(pixels[i], colors[block[4 + i / 4] >> (i % 4 * 2) & 3], PIXELS_RGBA);
}

// Two levels, and three bits a pixel to pick one of them or of six mixes. Ends in rising order mean four
// mixes, 0 and 255.
static void read_mixed_alphas(const uint8_t *block, uint8_t pixels[BLOCK_PIXELS][PIXELS_RGBA]) {
    uint8_t levels[8] = {block[0], block[1], [7] = 255};
    const uint32_t steps = block[0] > block[1] ? 7 : 5;
    const uint64_t picks = little_endian(block + 2, 6);
    for (uint32_t step = 1; step < steps; step++)
        levels[step + 1] = between(block[0], block[1], step, steps);
    for (size_t i = 0; i < BLOCK_PIXELS; i++)
        pixels[i][ALPHA] = levels[picks >> (3 * i) & 7];
}

static void read_blocks(const uint8_t *block, const dds_format_t *format, const image_t *image) {
    for (uint32_t y = 0; y < image->height; y += BLOCK_SIDE) {
        for (uint32_t x = 0; x < image->width; x += BLOCK_SIDE, block += format->bytes) {
            uint8_t pixels[BLOCK_PIXELS][PIXELS_RGBA];
            read_colors(block + format->bytes - 8, format->coding == DDS_BC1, pixels);
            for (size_t i = 0; format->coding == DDS_BC2 && i < BLOCK_PIXELS; i++)
                pixels[i][ALPHA] = (uint8_t)((block[i / 2] >> (i % 2 * 4) & 15) * 17);
            if (format->coding == DDS_BC3)
                read_mixed_alphas(block, pixels);
            for (uint32_t row = 0; row < MIN(BLOCK_SIDE, image->height - y); row++)
                memcpy(image_pixel(image, x, y + row), pixels + (size_t)row * BLOCK_SIDE,
                       (size_t)MIN(BLOCK_SIDE, image->width - x) * PIXELS_RGBA);
        }
    }
}

static void divide_by_alpha(const image_t *image) {
    for (uint8_t *pixel = image->pixels; pixel < image_pixel(image, 0, image->height); pixel += PIXELS_RGBA)
        for (size_t i = 0; i < ALPHA && pixel[ALPHA] > 0; i++)
            pixel[i] = between(0, 255, MIN(pixel[i], pixel[ALPHA]), pixel[ALPHA]);
}

const char *dds_read(arena_t *arena, const buffer_t *file, image_t *image) {
    const uint8_t *header = file->data;
    const bool is_dx10 = file->size >= HEADER_BYTES && memcmp(header + AT_CODE, "DX10", 4) == 0;
    const size_t start = is_dx10 ? DX10_HEADER_BYTES : HEADER_BYTES;
    if (file->size < start)
        return DECODER_CUT_SHORT;
    const dds_format_t format = is_dx10 ? dxgi_format(header) : classic_format(header);
    if (format.coding == DDS_UNKNOWN)
        return "it is a kind of DDS that firegen does not read; save it as BC1 to BC3 (DXT1 to DXT5), or "
               "uncompressed with up to 32 bits a pixel";
    const char *refusal = decoder_start(arena, word_at(header, AT_WIDTH), word_at(header, AT_HEIGHT), image);
    if (refusal)
        return refusal;
    const size_t side = format.coding == DDS_MASKED ? 1 : BLOCK_SIDE;
    if (file->size - start < DIVIDE_UP(image->width, side) * DIVIDE_UP(image->height, side) * format.bytes)
        return DECODER_CUT_SHORT;
    (format.coding == DDS_MASKED ? read_masked : read_blocks)(header + start, &format, image);
    if (format.premultiplied)
        divide_by_alpha(image);
    return NULL;
}
