// Runs a PRG on a whole C64 in VICE, and records it in the working folder. See `usage`.
#include "base/file.h"
#include "vice.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: run-c64 [OPTION...] pal|ntsc PROGRAM LABELS\n"
    "STEPS is a list such as 5,10-20, and step 0 is the first call of fire_step.\n"
    "  --frames STEPS  keep each frame that ends while one of these is the last step to have begun\n"
    "  --stills STEPS  hold the program up after each of these, and keep one frame\n"
    "  --space STEPS   the space bar is down from the start of each of these to the start of the next\n"
    "  --watch LABEL   log each time that it is reached\n"
    "  --until LABEL   the same, and run at least until then\n"
    "  --forbid RANGE  fail on any access to a range such as de00-dfff, from the call of fire_init on\n"
    "It writes:\n"
    "  screens  the frames, as 384x220 colour indices\n"
    "  events   \"NAME FRAME STEPS_BEGUN LINE CYCLE CLOCK\" for each label, step, return, screen and still\n"
    "  ram      the 64 KB at the end";

enum {
    MAX_STEPS = 65536,
    MAX_WATCHES = 32,
    MAX_IDLE_FRAMES = 1000,
    MAX_EXTRA_FRAMES = 3000,
    MEMORY = 0x10000
};
enum {
    STACK = 0x100,
    BASIC_END = 0x2D,
    KEY_COUNT = 0xC6,
    KEY_BUFFER = 0x277,
    KEY_ROWS = 0xDC00,
    SPACE_ROW = 0x80
};
enum { JMP = 0x4C, WAIT_LOOP = 0x3FC, STILL_FRAMES = 2 };
typedef enum { KEEP_FRAMES = 1, KEEP_STILL = 2, SPACE_DOWN = 4 } step_action_t;

typedef struct {
    const char *name;
    uint16_t address;
    bool awaited;
} watch_t;

typedef struct {
    vice_t vice;
    uint8_t actions[MAX_STEPS];
    uint32_t planned_steps;
    watch_t watches[MAX_WATCHES];
    uint32_t watch_count;
    const char *forbidden[MAX_WATCHES];
    uint32_t forbidden_count;
    uint16_t init_address, step_address;
    bool has_breakpoint[MEMORY];
    bool in_step;
    uint16_t return_address;
    uint32_t frame, steps, last_step_frame, last_planned_frame;
    FILE *screens, *events;
} session_t;

static void out_of_memory(void) {
    vice_fail("out of memory");
}

static buffer_t contents(arena_t *arena, const char *path) {
    buffer_t bytes = {.arena = arena};
    diag_t diag = {.arena = arena};
    if (file_read(path, SIZE_MAX / 2, NOWHERE, &bytes, &diag) != STATUS_OK)
        vice_fail("cannot read %s", path);
    return bytes;
}

static FILE *create(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file)
        vice_fail("cannot write %s", path);
    return file;
}

static void plan_steps(session_t *session, const char *list, step_action_t action) {
    for (char *end; *list; list = end + (*end == ',')) {
        const unsigned long first = strtoul(list, &end, 10);
        const unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        if (end == list || last >= MAX_STEPS - 1)
            vice_fail("%s is not a list of steps", list);
        for (unsigned long step = first; step <= last; step++)
            session->actions[step] |= (uint8_t)action;
        session->planned_steps = MAX(session->planned_steps, (uint32_t)last + 1);
    }
}

// Reads the "al C:080d .name" of any assembler. cc65's C puts an underscore before the name.
static uint16_t find_label(const char *labels, const char *name) {
    for (const char *line = labels; (line = strstr(line, "al ")); line++) {
        char *end, found[64];
        const unsigned long address = strtoul(line + (line[4] == ':' ? 5 : 3), &end, 16);
        if (sscanf(end, " .%63s", found) == 1 && strcmp(found + (found[0] == '_'), name) == 0)
            return (uint16_t)address;
    }
    vice_fail("there is no label %s", name);
}

static void break_at(session_t *session, uint16_t address) {
    if (!session->has_breakpoint[address])
        vice_break_at(&session->vice, address);
    session->has_breakpoint[address] = true;
}

static void load_and_run(vice_t *vice, const buffer_t *program) {
    static const uint8_t command[] = {'R', 'U', 'N', '\r'};
    const uint16_t start = (uint16_t)(program->size > 2 ? program->data[0] | program->data[1] << 8 : 0);
    const size_t end = start + program->size - 2;
    if (!start || end > MEMORY)
        vice_fail("that is not a PRG");
    vice_write(vice, start, program->data + 2, program->size - 2);
    vice_write(vice, BASIC_END, (const uint8_t[]){(uint8_t)end, (uint8_t)(end >> 8)}, 2);
    vice_write(vice, KEY_BUFFER, command, sizeof command);
    vice_write(vice, KEY_COUNT, (const uint8_t[]){sizeof command}, 1);
}

static void note(const session_t *session, const char *event) {
    fprintf(session->events, "%s %u %u %u %u %" PRIu64 "\n", event, session->frame, session->steps,
            session->vice.position.line, session->vice.position.cycle,
            vice_clock(&session->vice, session->frame));
}

static void keep_frame(session_t *session, const char *event) {
    picture_t picture;
    vice_picture(&session->vice, &picture);
    fwrite(&picture, sizeof picture, 1, session->screens);
    note(session, event);
}

static bool last_step_has(const session_t *session, step_action_t action) {
    return session->steps && session->steps <= MAX_STEPS && session->actions[session->steps - 1] & action;
}

static void note_watches(session_t *session) {
    for (watch_t *watch = session->watches; watch < session->watches + session->watch_count; watch++)
        if (watch->address == session->vice.position.pc) {
            note(session, watch->name);
            watch->awaited = false;
        }
}

static void run_held(session_t *session) {
    if (vice_run(&session->vice))
        note_watches(session);
    else
        session->frame++;
}

// The processor waits in the cassette buffer while interrupts go on, and comes back to the same instruction.
static void keep_still(session_t *session) {
    vice_t *vice = &session->vice;
    const uint16_t here = vice->position.pc;
    uint8_t saved[3];
    vice_read(vice, WAIT_LOOP, saved, sizeof saved);
    vice_write(vice, WAIT_LOOP, (const uint8_t[]){JMP, WAIT_LOOP & 0xFF, WAIT_LOOP >> 8}, sizeof saved);
    vice_jump(vice, WAIT_LOOP);
    for (const uint32_t last = session->frame + STILL_FRAMES; session->frame < last;)
        run_held(session);
    keep_frame(session, "still");
    vice_write(vice, WAIT_LOOP + 1, (const uint8_t[]){(uint8_t)here, (uint8_t)(here >> 8)}, 2);
    while (!vice->at_breakpoint || vice->position.pc != here)
        run_held(session);
    vice_write(vice, WAIT_LOOP, saved, sizeof saved);
}

static void begin_step(session_t *session) {
    vice_t *vice = &session->vice;
    note(session, "step");
    session->steps++;
    session->last_step_frame = session->frame;
    if (session->steps <= session->planned_steps)
        session->last_planned_frame = session->frame;
    uint8_t pushed[2];
    vice_read(vice, (uint16_t)(STACK + vice->position.sp + 1), pushed, sizeof pushed);
    session->return_address = (uint16_t)((pushed[0] | pushed[1] << 8) + 1);
    session->in_step = true;
    break_at(session, session->return_address);
    // A key joins its column to its row, so it shows only while the program selects that row.
    vice_pull_space_column(vice,
                           last_step_has(session, SPACE_DOWN) && !(vice_peek_io(vice, KEY_ROWS) & SPACE_ROW));
}

static void forbid_ranges(session_t *session) {
    while (session->forbidden_count) {
        char *end;
        const unsigned long first = strtoul(session->forbidden[--session->forbidden_count], &end, 16);
        vice_forbid(&session->vice, (uint16_t)first, (uint16_t)(*end ? strtoul(end + 1, NULL, 16) : first));
    }
}

static void on_breakpoint(session_t *session) {
    const uint16_t pc = session->vice.position.pc;
    if (pc == session->init_address)
        forbid_ranges(session);
    if (session->in_step && pc == session->return_address) {
        session->in_step = false;
        note(session, "return");
        if (last_step_has(session, KEEP_STILL))
            keep_still(session);
    }
    note_watches(session);
    if (pc == session->step_address)
        begin_step(session);
}

static bool is_over(const session_t *session) {
    for (uint32_t i = 0; i < session->watch_count; i++)
        if (session->watches[i].awaited)
            return false;
    return session->steps > session->planned_steps;
}

static void record(session_t *session) {
    while (!is_over(session)) {
        if (vice_run(&session->vice)) {
            on_breakpoint(session);
            continue;
        }
        session->frame++;
        if (last_step_has(session, KEEP_FRAMES))
            keep_frame(session, "screen");
        if (session->frame > session->last_step_frame + MAX_IDLE_FRAMES ||
            session->frame > session->last_planned_frame + MAX_EXTRA_FRAMES)
            vice_fail("the program never got there: it is at $%04X after %u steps", session->vice.position.pc,
                      session->steps);
    }
}

static void save_ram(vice_t *vice) {
    uint8_t half[MEMORY / 2];
    FILE *file = create("ram");
    for (uint32_t address = 0; address < MEMORY; address += sizeof half) {
        vice_read(vice, (uint16_t)address, half, sizeof half);
        fwrite(half, sizeof half, 1, file);
    }
    fclose(file);
}

static void read_options(session_t *session, int argc, char **argv) {
    static const struct option options[] = {{"frames", required_argument, NULL, KEEP_FRAMES},
                                            {"stills", required_argument, NULL, KEEP_STILL},
                                            {"space", required_argument, NULL, SPACE_DOWN},
                                            {"watch", required_argument, NULL, 'w'},
                                            {"until", required_argument, NULL, 'u'},
                                            {"forbid", required_argument, NULL, 'f'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == '?' || session->watch_count + session->forbidden_count == MAX_WATCHES)
            vice_fail("%s", usage);
        if (option == 'w' || option == 'u')
            session->watches[session->watch_count++] = (watch_t){.name = optarg, .awaited = option == 'u'};
        else if (option == 'f')
            session->forbidden[session->forbidden_count++] = optarg;
        else
            plan_steps(session, optarg, (step_action_t)option);
    }
    if (argc - optind != 3 || (strcmp(argv[optind], "pal") != 0 && strcmp(argv[optind], "ntsc") != 0))
        vice_fail("%s", usage);
}

int main(int argc, char **argv) {
    arena_t *arena = arena_create(out_of_memory);
    session_t *session = ARENA_NEW(arena, session_t, 1);
    read_options(session, argc, argv);
    const buffer_t program = contents(arena, argv[optind + 1]);
    buffer_t labels = contents(arena, argv[optind + 2]);
    session->screens = create("screens");
    session->events = create("events");

    vice_start(&session->vice, arena, strcmp(argv[optind], "ntsc") == 0);
    session->init_address = find_label(buffer_text(&labels), "fire_init");
    break_at(session, session->init_address);
    session->step_address = find_label(buffer_text(&labels), "fire_step");
    break_at(session, session->step_address);
    for (watch_t *watch = session->watches; watch < session->watches + session->watch_count; watch++) {
        watch->address = find_label(buffer_text(&labels), watch->name);
        break_at(session, watch->address);
    }
    load_and_run(&session->vice, &program);
    record(session);
    save_ram(&session->vice);
    vice_stop(&session->vice);

    const bool failed = fclose(session->screens) | fclose(session->events);
    arena_destroy(arena);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
