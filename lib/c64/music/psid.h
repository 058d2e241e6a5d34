// Reads a PSID file, as the High Voltage SID Collection defines it.
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

typedef struct {
    const uint8_t *data;
    uint32_t load, size;
    uint16_t init, play;
    uint32_t subtunes, first_subtune; // counted from 1
    uint32_t speeds;                  // see psid_uses_timer
    bool for_ntsc;                    // and not for PAL too
    uint32_t chips;
} psid_t;

// `psid` points into `file`. Messages call it `name` and point to `blame`.
status_t psid_parse(const buffer_t *file, const char *name, place_t blame, psid_t *psid, diag_t *diag);

// Whether the subtune is paced by timer A of CIA 1, and not by the frame.
static inline bool psid_uses_timer(const psid_t *psid, uint32_t subtune) {
    return psid->speeds >> MIN(subtune - 1, 31) & 1;
}
