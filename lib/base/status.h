// The result of a function that can fail, and ways to pass it on.
#pragma once

// How an operation ended. The values are the program's exit statuses.
typedef enum {
    STATUS_OK = 0,
    STATUS_BAD_INPUT = 1,
    STATUS_BAD_USAGE = 2,
    STATUS_IO = 3,
    STATUS_MISSED = 4, // a budget or a baseline
} status_t;

// Returns from the calling function when `call` fails. The arena does the cleaning up.
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const status_t tried_status = (call);                                                                \
        if (tried_status != STATUS_OK)                                                                       \
            return tried_status;                                                                             \
    } while (0)

// For work that goes on after a fault, so that one run reports them all.
static inline status_t status_first(status_t earlier, status_t later) {
    return earlier != STATUS_OK ? earlier : later;
}
