#include "c64/music/psid.h"

#include "c64/asm/list.h"

#include <string.h>

// Offsets in the header, whose words are big-endian.
enum {
    AT_VERSION = 0x04,
    AT_DATA_OFFSET = 0x06,
    AT_LOAD = 0x08,
    AT_INIT = 0x0A,
    AT_PLAY = 0x0C,
    AT_SONGS = 0x0E,
    AT_START_SONG = 0x10,
    AT_SPEED = 0x12,
    AT_FLAGS = 0x76,
    AT_SECOND_SID = 0x7A,
    AT_THIRD_SID = 0x7B,
    HEADER_BYTES = 0x7C, // from version 2; version 1 ends before the flags
};
enum { FLAG_MUS = 1, FLAG_PLAYSID = 2, FLAGS_CLOCK = 12, CLOCK_NTSC = 8, MAX_SUBTUNES = 256 };

static uint16_t word_in(const buffer_t *file, size_t offset) {
    return (uint16_t)(file->data[offset] << 8 | file->data[offset + 1]);
}

// Why the file cannot be played, or NULL.
static const char *read_header(const buffer_t *file, psid_t *psid) {
    if (file->size >= 4 && memcmp(file->data, "RSID", 4) == 0)
        return "is an RSID tune, which needs the whole machine to itself; use a PSID tune";
    if (file->size < 4 || memcmp(file->data, "PSID", 4) != 0)
        return "is not a PSID file; export the tune as .sid";
    if (file->size < HEADER_BYTES ||
        word_in(file, AT_DATA_OFFSET) + (word_in(file, AT_LOAD) ? 0U : 2U) >= file->size)
        return "is cut short";
    const uint32_t version = word_in(file, AT_VERSION), flags = version > 1 ? word_in(file, AT_FLAGS) : 0;
    uint32_t offset = word_in(file, AT_DATA_OFFSET), load = word_in(file, AT_LOAD);
    if (offset < AT_FLAGS)
        return "has a damaged header";
    if (flags & FLAG_MUS)
        return "holds Sidplayer data, and no player for it";
    if (flags & FLAG_PLAYSID)
        return "needs PlaySID's sample registers, which no C64 has";
    if (load == 0) {
        load = file->data[offset] | file->data[offset + 1] << 8;
        offset += 2;
    }
    if (load + (file->size - offset) > ASM_MEMORY)
        return "runs past the end of memory";
    const uint32_t subtunes = CLAMP(word_in(file, AT_SONGS), 1, MAX_SUBTUNES);
    const uint32_t first = word_in(file, AT_START_SONG);
    *psid = (psid_t){
        .data = file->data + offset,
        .load = load,
        .size = (uint32_t)file->size - offset,
        .init = word_in(file, AT_INIT) ? word_in(file, AT_INIT) : (uint16_t)load,
        .play = word_in(file, AT_PLAY),
        .subtunes = subtunes,
        .first_subtune = first >= 1 && first <= subtunes ? first : 1,
        .speeds = (uint32_t)word_in(file, AT_SPEED) << 16 | word_in(file, AT_SPEED + 2),
        .for_ntsc = (flags & FLAGS_CLOCK) == CLOCK_NTSC,
        .chips = 1 + (version >= 3 && file->data[AT_SECOND_SID]) + (version >= 4 && file->data[AT_THIRD_SID]),
    };
    return psid->play ? NULL : "has no play address: it runs its own interrupt, and the fire needs that";
}

status_t psid_parse(const buffer_t *file, const char *name, place_t blame, psid_t *psid, diag_t *diag) {
    const char *fault = read_header(file, psid);
    return fault ? diag_error(diag, blame, "%s %s", name, fault) : STATUS_OK;
}
