/* The fire from C: a torch sweeps along the bottom of the screen, and then goes out. */
#include <c64.h>
#include <string.h>

/* The generated module. */
void fire_init(void);
void fire_step(void);
void fire_cue(void);
extern volatile unsigned char fire_done;
extern unsigned char fire_source[40];
extern unsigned char fire_screen[1000];

enum { SWEEPS = 2, STEPS_A_COLUMN = 2, LINE_BELOW_DISPLAY = 251 };

static const unsigned char torch[] = {24, 48, 63, 63, 63, 63, 63, 63, 48, 24};
#define LAST_COLUMN (sizeof fire_source - sizeof torch)

static void step(void) {
    while (VIC.rasterline != LINE_BELOW_DISPLAY) {
    }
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

    VIC.bordercolor = COLOR_BLACK;
    memset(fire_screen, 0, sizeof fire_screen);
    fire_init();

    for (sweep = 0; sweep < SWEEPS; ++sweep)
        for (column = 0; column < LAST_COLUMN; ++column)
            burn_at(sweep % 2 ? LAST_COLUMN - column : column);

    fire_cue();
    while (!fire_done)
        step();

    reset();
    return 0;
}
