// The protocol is in chapter 13 of VICE's manual, "Binary monitor".
#include "vice.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROMS "/usr/share/open-roms/C64/"
#define COMMANDS_NAME "vice.commands"
#define SOCKET_NAME "vice.socket"

extern char **environ;

typedef enum {
    MEMORY_GET = 0x01,
    MEMORY_SET = 0x02,
    CHECKPOINT_HIT = 0x11,
    CHECKPOINT_SET = 0x12,
    REGISTERS = 0x31,
    REGISTERS_SET = 0x32,
    JAMMED = 0x61,
    PING = 0x81,
    DISPLAY_GET = 0x84,
    JOYPORT_SET = 0xA2,
    RESUME = 0xAA,
    RESET = 0xCC,
} message_kind_t;

enum { REGISTER_PC = 0x03, REGISTER_SP = 0x04, REGISTER_LINE = 0x35, REGISTER_CYCLE = 0x36 };
enum { CHECKPOINT_FIRST = 5, CHECKPOINT_LAST = 7, CHECKPOINT_OPERATION = 11 }; // offsets in the reply
enum { BANK_RAM = 1, BANK_IO = 3 };
enum { BORDER_COLOR = 0xD020, LIGHT_BLUE = 14 };
enum { START_BYTE = 2, API_VERSION = 2, ON_ACCESS = 3, ON_EXECUTION = 4, HARD_RESET = 1 };
enum { BOOT_FRAMES = 20, CONNECT_TRIES = 6000, CONNECT_PAUSE_US = 10000, REPLY_SECONDS = 120 };

// So that no emulator outlives a failure.
static pid_t running;

static void end_emulator(void) {
    if (running > 0) {
        kill(running, SIGKILL);
        waitpid(running, NULL, 0);
        unlink(SOCKET_NAME);
    }
    running = 0;
}

static void end_on_signal(int signal) {
    end_emulator();
    _exit(128 + signal);
}

void vice_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    end_emulator();
    exit(EXIT_FAILURE);
}

static uint32_t little_endian(const uint8_t *bytes, uint32_t count) {
    uint32_t value = 0;
    while (count--)
        value = value << 8 | bytes[count];
    return value;
}

static void put_request(buffer_t *out, message_kind_t kind, const uint8_t *body, size_t size) {
    const uint8_t header[] = {
        START_BYTE, API_VERSION, (uint8_t)size, (uint8_t)(size >> 8), (uint8_t)(size >> 16), 0, 0, 0,
        0,          0,           (uint8_t)kind};
    buffer_append(out, header, sizeof header);
    if (size)
        buffer_append(out, body, size);
}

static void receive(const vice_t *vice, uint8_t *bytes, size_t size) {
    if (size && recv(vice->socket, bytes, size, MSG_WAITALL) != (ssize_t)size)
        vice_fail("VICE does not answer; see vice.log");
}

static void read_registers(vice_t *vice) {
    const uint8_t *item = vice->reply.data + 2;
    for (uint32_t left = little_endian(vice->reply.data, 2); left; left--, item += 1 + item[0]) {
        const uint16_t value = (uint16_t)little_endian(item + 2, 2);
        switch (item[1]) {
        case REGISTER_PC: vice->position.pc = value; break;
        case REGISTER_SP: vice->position.sp = (uint8_t)value; break;
        case REGISTER_LINE: vice->position.line = value; break;
        case REGISTER_CYCLE: vice->position.cycle = value; break;
        default: break;
        }
    }
}

// Sends the requests, and reads events up to the reply to the last.
static void exchange(vice_t *vice, const buffer_t *requests, message_kind_t last) {
    if (send(vice->socket, requests->data, requests->size, MSG_NOSIGNAL) != (ssize_t)requests->size)
        vice_fail("VICE has gone; see vice.log");
    const message_kind_t awaited = last == CHECKPOINT_SET  ? CHECKPOINT_HIT
                                   : last == REGISTERS_SET ? REGISTERS
                                                           : last;
    for (;;) {
        uint8_t header[12];
        receive(vice, header, sizeof header);
        const uint32_t size = little_endian(header + 2, 4);
        const message_kind_t kind = header[6];
        vice->reply.size = 0;
        receive(vice, buffer_reserve(&vice->reply, size), size);
        vice->reply.size = size;
        if (header[7])
            vice_fail("VICE refused request $%02X with error $%02X", last, header[7]);
        if (kind == awaited)
            return;
        if (kind == JAMMED)
            vice_fail("the processor jammed");
        if (kind == REGISTERS)
            read_registers(vice);
        if (kind == CHECKPOINT_HIT && vice->reply.data[CHECKPOINT_OPERATION] != ON_EXECUTION)
            vice_fail("the program touched $%04X-$%04X",
                      little_endian(vice->reply.data + CHECKPOINT_FIRST, 2),
                      little_endian(vice->reply.data + CHECKPOINT_LAST, 2));
        vice->at_breakpoint |= kind == CHECKPOINT_HIT;
    }
}

static void request(vice_t *vice, message_kind_t kind, const uint8_t *body, size_t size) {
    buffer_t out = {.arena = vice->reply.arena};
    put_request(&out, kind, body, size);
    exchange(vice, &out, kind);
}

// A running VICE looks for requests as each frame ends, so a ping that is already waiting stops it just
// there.
static bool run_after(vice_t *vice, message_kind_t kind, const uint8_t *body, size_t size) {
    buffer_t out = {.arena = vice->reply.arena};
    put_request(&out, kind, body, size);
    put_request(&out, PING, NULL, 0);
    vice->at_breakpoint = false;
    exchange(vice, &out, PING);
    return vice->at_breakpoint;
}

bool vice_run(vice_t *vice) {
    return run_after(vice, RESUME, NULL, 0);
}

static void spawn(vice_t *vice, bool ntsc) {
    // clang-format off
    // NOLINTBEGIN(bugprone-suspicious-missing-comma)
    const char *const argv[] = {
        "x64sc", "-console", "-default", "+sound", "-warp", ntsc ? "-ntsc" : "-pal", "-seed", "1",
        "-kernal", ROMS "kernal", "-basic", ROMS "basic", "-chargen", ROMS "chargen",
        "-drive8type", "0",          // the drive's ROM is not free
        "-controlport1device", "37", // lines that the monitor sets
        "-jamaction", "2",           // a jam enters the monitor
        "-moncommands", COMMANDS_NAME,
        "-binarymonitor", "-binarymonitoraddress", "|" SOCKET_NAME, NULL};
    // NOLINTEND(bugprone-suspicious-missing-comma)
    // clang-format on
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "vice.log", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    FILE *commands = fopen(COMMANDS_NAME, "w");
    if (!commands || (fputs("dummy on\nx\n", commands) < 0) | fclose(commands))
        vice_fail("cannot write " COMMANDS_NAME);
    unlink(SOCKET_NAME);
    if (posix_spawnp(&vice->process, argv[0], &files, NULL, (char *const *)argv, environ) != 0)
        vice_fail("cannot run x64sc; `make deps-ci` installs it");
    posix_spawn_file_actions_destroy(&files);
    running = vice->process;
    signal(SIGINT, end_on_signal);
    signal(SIGTERM, end_on_signal);
}

// The socket is a file in the working folder, so runs side by side cannot meet.
static void connect_monitor(vice_t *vice) {
    const struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = SOCKET_NAME};
    vice->socket = socket(AF_UNIX, SOCK_STREAM, 0);
    for (uint32_t tries = 0; connect(vice->socket, (const struct sockaddr *)&address, sizeof address);
         tries++) {
        if (waitpid(vice->process, NULL, WNOHANG) != 0)
            running = 0;
        if (!running || tries == CONNECT_TRIES)
            vice_fail("VICE did not start; see vice.log");
        usleep(CONNECT_PAUSE_US);
    }
    const struct timeval patience = {.tv_sec = REPLY_SECONDS};
    setsockopt(vice->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

void vice_stop(vice_t *vice) {
    end_emulator();
    close(vice->socket);
}

static void set_checkpoint(vice_t *vice, uint16_t first, uint16_t last, uint8_t operation) {
    const uint8_t body[] = {
        (uint8_t)first, (uint8_t)(first >> 8), (uint8_t)last, (uint8_t)(last >> 8), true, true, operation,
        false};
    request(vice, CHECKPOINT_SET, body, sizeof body);
}

void vice_break_at(vice_t *vice, uint16_t address) {
    set_checkpoint(vice, address, address, ON_EXECUTION);
}

void vice_forbid(vice_t *vice, uint16_t first, uint16_t last) {
    set_checkpoint(vice, first, last, ON_ACCESS);
}

void vice_jump(vice_t *vice, uint16_t address) {
    const uint8_t body[] = {0, 1, 0, 3, REGISTER_PC, (uint8_t)address, (uint8_t)(address >> 8)};
    request(vice, REGISTERS_SET, body, sizeof body);
}

static void request_memory(vice_t *vice, uint8_t bank, uint16_t first, size_t count, const uint8_t *written) {
    const size_t last = first + count - 1;
    const uint8_t range[] = {
        false, (uint8_t)first, (uint8_t)(first >> 8), (uint8_t)last, (uint8_t)(last >> 8), 0, bank, 0};
    buffer_t body = {.arena = vice->reply.arena};
    buffer_append(&body, range, sizeof range);
    if (written)
        buffer_append(&body, written, count);
    request(vice, written ? MEMORY_SET : MEMORY_GET, body.data, body.size);
}

void vice_write(vice_t *vice, uint16_t address, const uint8_t *bytes, size_t count) {
    request_memory(vice, BANK_RAM, address, count, bytes);
}

void vice_read(vice_t *vice, uint16_t address, uint8_t *bytes, size_t count) {
    request_memory(vice, BANK_RAM, address, count, NULL);
    memcpy(bytes, vice->reply.data + 2, count);
}

uint8_t vice_peek_io(vice_t *vice, uint16_t address) {
    request_memory(vice, BANK_IO, address, 1, NULL);
    return vice->reply.data[2];
}

void vice_pull_space_column(vice_t *vice, bool low) {
    const uint8_t body[] = {0, 0, low ? 0xEF : 0xFF, 0};
    request(vice, JOYPORT_SET, body, sizeof body);
}

static const uint8_t *get_display(vice_t *vice, size_t *width) {
    request(vice, DISPLAY_GET, (const uint8_t[]){true, 0}, 2);
    *width = little_endian(vice->reply.data + 4, 2);
    return vice->reply.data + 4 + little_endian(vice->reply.data, 4) + 4;
}

// VICE 3.7's own word on where the display starts is a line out on PAL, so a border in a new colour shows it.
static void find_display(vice_t *vice) {
    request_memory(vice, BANK_IO, BORDER_COLOR, 1, (const uint8_t[]){LIGHT_BLUE});
    vice_run(vice);
    size_t width;
    const uint8_t *pixels = get_display(vice, &width);
    size_t at = little_endian(vice->reply.data + 8, 2) +
                (little_endian(vice->reply.data + 10, 2) - PICTURE_TOP) * width;
    while (pixels[at] == LIGHT_BLUE)
        at += width;
    vice->display_corner = at;
}

void vice_start(vice_t *vice, arena_t *arena, bool ntsc) {
    *vice = (vice_t){.reply = {.arena = arena}, .ntsc = ntsc};
    spawn(vice, ntsc);
    connect_monitor(vice);
    vice_pull_space_column(vice, false);
    // It has been running for however long the connection took.
    run_after(vice, RESET, (const uint8_t[]){HARD_RESET}, 1);
    for (uint32_t frame = 0; frame < BOOT_FRAMES; frame++)
        vice_run(vice);
    vice->frame_end_line = vice->position.line;
    find_display(vice);
}

void vice_picture(vice_t *vice, picture_t *picture) {
    size_t width;
    const uint8_t *pixels = get_display(vice, &width) + vice->display_corner - PICTURE_LEFT;
    pixels -= PICTURE_TOP * width;
    for (size_t y = 0; y < PICTURE_HEIGHT; y++)
        memcpy(picture->pixels[y], pixels + y * width, PICTURE_WIDTH);
}

uint64_t vice_clock(const vice_t *vice, uint32_t frame) {
    const uint32_t lines = vice->ntsc ? 263 : 312, line_cycles = vice->ntsc ? 65 : 63;
    const uint32_t line = (vice->position.line + lines - vice->frame_end_line) % lines;
    return ((uint64_t)frame * lines + line) * line_cycles + vice->position.cycle;
}
