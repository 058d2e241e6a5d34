/* The fire from C: a torch sweeps along the bottom of the screen, and then goes out. */
#include <cbm.h>
#include <string.h>

/* The generated module. */
void fire_init(void);
void fire_step(void);
void fire_cue(void);
extern volatile unsigned char fire_done;
extern unsigned char fire_source[40];
extern unsigned char fire_screen[1000];

/* Its constants reach C as addresses. */
extern char fire_line_pal[], fire_line_ntsc[];
extern char fire_frames_pal[], fire_frames_ntsc[], fire_blank_code[], fire_blank_color[], fire_d011[];
#pragma zpsym("fire_frames_pal")
#pragma zpsym("fire_frames_ntsc")
#pragma zpsym("fire_blank_code")
#pragma zpsym("fire_blank_color")
#pragma zpsym("fire_d011")
#define VALUE(symbol) ((unsigned)(symbol))

enum { SWEEPS = 2, STEPS_A_COLUMN = 2, RASTER_FLAG = 1 };

static const unsigned char torch[] = {24, 48, 63, 63, 63, 63, 63, 63, 48, 24};
#define LAST_COLUMN (sizeof fire_source - sizeof torch)

static unsigned char frames_a_step;

static void watch_line(unsigned line, unsigned char frames) {
    VIC.rasterline = line;
    VIC.ctrl1 = VALUE(fire_d011) | (line >> 8 << 7);
    VIC.irr = RASTER_FLAG;
    frames_a_step = frames;
}

/* The VIC sets its flag on that line even with its interrupt off, and so counts a frame during a step. */
static void step(void) {
    static unsigned char frames;
    frames = frames_a_step;
    do {
        while (!(VIC.irr & RASTER_FLAG)) {
        }
        VIC.irr = RASTER_FLAG;
    } while (--frames);
    fire_step();
}

static void burn_at(unsigned char column) {
    unsigned char i;
    memset(fire_source, 0, sizeof fire_source);
    memcpy(fire_source + column, torch, sizeof torch);
    for (i = 0; i < STEPS_A_COLUMN; ++i)
        step();
}

/* The fire has had BASIC's zero page, so this is the only way back. */
static void reset(void) {
    __asm__("jmp ($fffc)");
}

int main(void) {
    unsigned char sweep, column;

    VIC.bordercolor = VALUE(fire_blank_color);
    memset(fire_screen, VALUE(fire_blank_code), sizeof fire_screen);
    memset(COLOR_RAM, VALUE(fire_blank_color), sizeof fire_screen);
    fire_init();
    if (get_tv() == TV_PAL)
        watch_line(VALUE(fire_line_pal), VALUE(fire_frames_pal));
    else
        watch_line(VALUE(fire_line_ntsc), VALUE(fire_frames_ntsc));

    for (sweep = 0; sweep < SWEEPS; ++sweep)
        for (column = 0; column < LAST_COLUMN; ++column)
            burn_at(sweep % 2 ? LAST_COLUMN - column : column);

    fire_cue();
    while (!fire_done)
        step();

    reset();
    return 0;
}
