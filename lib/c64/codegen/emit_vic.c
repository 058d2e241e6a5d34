#include "c64/codegen/emit_vic.h"

enum { CASE_SWITCH_LOCK = 0x0291 };

// The KERNAL's interrupt swaps the charset on Shift+Commodore. Its lock is in memory that loaders like to
// take, so it is set only if the KERNAL is switched in and its keyboard vector beside it looks untouched.
static void emit_case_lock(const codegen_t *gen, routine_t *init) {
    const memory_settings_t *memory = &gen->fire->settings->memory;
    for (size_t i = 0; i < memory->reserve.count; i++)
        if (memory->reserve.items[i].first <= CASE_SWITCH_LOCK &&
            memory->reserve.items[i].last >= CASE_SWITCH_LOCK)
            return;
    CODE(
        init,
        "            lda $01 ; if the KERNAL reads the keys, keep Shift+Commodore from swapping the charset\n"
        "            and #2\n"
        "            beq @no_kernal\n"
        "            lda $%04X\n"
        "            cmp #$E0\n"
        "            bcc @no_kernal\n"
        "            lda #$80\n"
        "            sta $%04X\n"
        "@no_kernal:",
        CASE_SWITCH_LOCK - 1, CASE_SWITCH_LOCK);
}

// Plain stores: what is read from $DD00 includes the serial lines, and writing that back upsets a loader.
static void emit_bank(bank_switch_t how, routine_t *init) {
    if (how == BANK_BY_DD00)
        CODE(init, "lda #dd00\n"
                   "sta $DD00");
    else if (how == BANK_BY_DD02)
        CODE(init, "lda #dd02\n"
                   "sta $DD02");
}

void emit_vic_setup(const codegen_t *gen, routine_t *init) {
    if (!gen->standalone)
        emit_case_lock(gen, init);
    emit_bank(gen->standalone ? BANK_BY_DD00 : gen->fire->settings->bank_switch, init);
    CODE(init, "lda #d018\n"
               "sta $D018\n"
               "lda #d016\n"
               "sta $D016\n"
               "lda #d011\n"
               "sta $D011");
    if (gen->fire->logo)
        CODE(init, "jsr show_logo");
}

static void emit_if_under_io(const codegen_t *gen, routine_t *routine, const char *code) {
    if (memory_has_screen_under_io(&gen->fire->settings->memory))
        CODE(routine, "%s", code);
}

void emit_enter_ram(const codegen_t *gen, routine_t *entry) {
    emit_if_under_io(gen, entry,
                     "lda $01\n"
                     "pha\n"
                     "and #$F8\n"
                     "ora #4 ; all RAM, for the screen; one more brings I/O back\n"
                     "sta $01");
}

void emit_leave_ram(const codegen_t *gen, routine_t *entry) {
    emit_if_under_io(gen, entry,
                     "pla\n"
                     "sta $01");
}

void emit_io_on(const codegen_t *gen, routine_t *routine) {
    emit_if_under_io(gen, routine, "inc $01");
}

void emit_io_off(const codegen_t *gen, routine_t *routine) {
    emit_if_under_io(gen, routine, "dec $01");
}
