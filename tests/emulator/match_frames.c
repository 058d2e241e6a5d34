// Says which of render's steps each of the machine's frames shows. See `usage`.
#include "picture.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: match-frames FIRST_STEP [SPRITE_COLOR] <RENDERED\n"
    "Compares `screens` and `events`, from run-c64, with render's pictures of the steps from FIRST_STEP on.\n"
    "Pixels of SPRITE_COLOR match anything. It prints a line for each frame:\n"
    "  exact STEP SINCE                   that picture, border and all; the steps since SINCE look alike\n"
    "  torn STEP CELLS                    so many cells are still those of the step before\n"
    "  wrong STEP CELLS COLUMN,ROW...     so many are of neither step; the border is one, at -1,-1\n";

enum { COLUMNS = 40, ROWS = 25, CELLS = COLUMNS * ROWS, BORDER = CELLS, CELL_SIZE = 8, NO_COLOR = -1 };

// A frame can show the step that is under way, the last whole one, and the one before that.
enum { CANDIDATES = 3 };

typedef struct {
    bool cells[CELLS + 1];
} differences_t;

typedef struct {
    long step, since;
    uint32_t old_cells, wrong_cells;
    differences_t wrong;
} verdict_t;

typedef struct {
    picture_t pictures[CANDIDATES + 1]; // a ring
    long first, next;
} rendered_t;

static const picture_t *picture_of(const rendered_t *rendered, long step) {
    return &rendered->pictures[(step < rendered->first ? rendered->first : step) % (CANDIDATES + 1)];
}

static differences_t compare(const picture_t *shown, const picture_t *expected, long sprite_color) {
    differences_t result = {0};
    for (uint32_t y = 0; y < PICTURE_HEIGHT; y++) {
        if (memcmp(shown->pixels[y], expected->pixels[y], PICTURE_WIDTH) == 0)
            continue;
        for (uint32_t x = 0; x < PICTURE_WIDTH; x++) {
            const uint32_t column = (x - PICTURE_LEFT) / CELL_SIZE, row = (y - PICTURE_TOP) / CELL_SIZE;
            if (shown->pixels[y][x] != expected->pixels[y][x] && shown->pixels[y][x] != sprite_color)
                result.cells[column < COLUMNS && row < ROWS ? row * COLUMNS + column : BORDER] = true;
        }
    }
    return result;
}

// As far back as the pictures are kept.
static long first_alike(const rendered_t *rendered, long step) {
    while (step > rendered->first && step > rendered->next - 1 - CANDIDATES &&
           memcmp(picture_of(rendered, step), picture_of(rendered, step - 1), sizeof(picture_t)) == 0)
        step--;
    return step;
}

static verdict_t judge(const picture_t *shown, const rendered_t *rendered, long sprite_color) {
    verdict_t best = {.wrong_cells = UINT32_MAX};
    const long last = rendered->next - 1;
    differences_t from_new = compare(shown, picture_of(rendered, last), sprite_color);
    for (long step = last; step > last - CANDIDATES && step >= rendered->first; step--) {
        const differences_t from_old = compare(shown, picture_of(rendered, step - 1), sprite_color);
        verdict_t verdict = {.step = step};
        for (uint32_t cell = 0; cell <= CELLS; cell++) {
            verdict.old_cells += from_new.cells[cell];
            verdict.wrong.cells[cell] = from_new.cells[cell] && from_old.cells[cell];
            verdict.wrong_cells += verdict.wrong.cells[cell];
        }
        if (!verdict.old_cells) {
            verdict.since = first_alike(rendered, step);
            return verdict;
        }
        if (verdict.wrong_cells < best.wrong_cells)
            best = verdict;
        from_new = from_old;
    }
    return best;
}

static void print_verdict(const verdict_t *verdict) {
    if (!verdict->old_cells)
        printf("exact %ld %ld", verdict->step, verdict->since);
    else if (!verdict->wrong_cells)
        printf("torn %ld %u", verdict->step, verdict->old_cells);
    else
        printf("wrong %ld %u", verdict->step, verdict->wrong_cells);
    for (uint32_t cell = 0; cell < CELLS; cell++)
        if (verdict->wrong.cells[cell])
            printf(" %u,%u", cell % COLUMNS, cell / COLUMNS);
    puts(verdict->wrong.cells[BORDER] ? " -1,-1" : "");
}

static int fail(const char *message) {
    fputs(message, stderr);
    return EXIT_FAILURE;
}

static int match(FILE *events, FILE *screens, long first, long sprite_color) {
    static rendered_t rendered;
    static picture_t shown;
    rendered.first = rendered.next = first;
    uint32_t frames = 0;
    for (char line[256]; fgets(line, sizeof line, events);) {
        if (strncmp(line, "screen ", strlen("screen ")) != 0)
            continue;
        const long steps_begun = strtol(strchr(line + strlen("screen "), ' '), NULL, 10);
        for (; rendered.next < steps_begun; rendered.next++)
            if (fread(&rendered.pictures[rendered.next % (CANDIDATES + 1)], sizeof shown, 1, stdin) != 1)
                return fail("too few steps were rendered\n");
        if (steps_begun <= first || fread(&shown, sizeof shown, 1, screens) != 1)
            return fail("a frame is missing, or comes before the first step\n");
        const verdict_t verdict = judge(&shown, &rendered, sprite_color);
        print_verdict(&verdict);
        frames++;
    }
    return frames ? EXIT_SUCCESS : fail("no frame was kept\n");
}

int main(int argc, char **argv) {
    FILE *events = fopen("events", "r"), *screens = fopen("screens", "rb");
    const int status = argc < 2 || argc > 3 || !events || !screens
                           ? fail(usage)
                           : match(events, screens, strtol(argv[1], NULL, 10),
                                   argc > 2 ? strtol(argv[2], NULL, 10) : NO_COLOR);
    if (events)
        fclose(events);
    if (screens)
        fclose(screens);
    return status;
}
