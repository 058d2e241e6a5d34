#include "c64/link/player.h"

#include "c64/asm/code.h"

#include <math.h>
#include <string.h>

enum { WHOLE_SHARE = 0x10000, TIMER_B = 0xDC06, CONTROL_A = 0xDC0E, CONTROL_B = 0xDC0F };

// A tune that the file cannot load where it belongs is carried behind the main loop, and copied.
static bool loads_in_place(const psid_t *psid) {
    return psid->load >= BASIC_START + BASIC_LINE_BYTES && psid->load + psid->size <= IO_START;
}

// Copies from the label `from`, or clears if that is NULL. It uses no zero page, which may be the tune's.
static void emit_fill(asm_list_t *list, uint32_t first, uint32_t end, const char *from) {
    if (first >= end)
        return;
    const uint32_t pages = (end - first) / ASM_PAGE, rest = (end - first) % ASM_PAGE;
    const char *load = from ? arena_printf(list->arena, "%s,x", from) : "#0";
    asm_code(list, "ldx #0");
    // In the zero page a span has no whole page, so the store here is absolute.
    if (pages > 0)
        asm_code(list,
                 "       ldy #%u\n"
                 "@load: lda %s\n"
                 "@save: sta $%04X,x\n"
                 "       inx\n"
                 "       bne @load\n"
                 "%s"
                 "       inc @save+2\n"
                 "       dey\n"
                 "       bne @load",
                 pages, load, first, from ? "inc @load+2\n" : "");
    if (rest > 0)
        asm_code(list,
                 "@load: lda %s\n"
                 "       sta $%04X,x\n"
                 "       inx\n"
                 "       cpx #%u\n"
                 "       bne @load",
                 from ? arena_printf(list->arena, "%s+%u,x", from, pages * ASM_PAGE) : load, end - rest,
                 rest);
}

void player_emit_init(asm_list_t *list, const tune_t *tune) {
    const psid_t *psid = &tune->psid;
    const uint32_t end = psid->load + psid->size;
    for (const tune_span_t *span = tune->spans.items; span < tune->spans.items + tune->spans.count; span++) {
        emit_fill(list, span->first, MIN(span->end, psid->load), NULL);
        emit_fill(list, MAX(span->first, end), span->end, NULL);
    }
    asm_code(list,
             "lda #%d\n"
             "sta $%04X ; the tempo is kept here, so the tune must not correct it too",
             !psid->for_ntsc, TUNE_VIDEO_FLAG);
    if (!loads_in_place(psid))
        emit_fill(list, psid->load, end, "music_data");
    asm_code(list,
             "lda #%u\n"
             "ldx #0\n"
             "ldy #0\n"
             "jsr $%04X",
             tune->subtune - 1, psid->init);
}

// How often the timer fires on a machine, and on what share of those times the tune is called.
typedef struct {
    uint32_t period, share;
} player_pace_t;

static player_pace_t pace_on(const tune_t *tune, video_t video) {
    const video_standard_t *machine = &video_standards[video];
    const uint32_t hertz = video_standards[tune->psid.for_ntsc ? VIDEO_NTSC : VIDEO_PAL].hertz;
    const double period = (double)tune->period * machine->hertz / hertz;
    if (!tune->once_a_frame)
        return (player_pace_t){(uint32_t)lround(period), WHOLE_SHARE};
    const uint32_t frame = machine->lines * machine->line_cycles;
    return (player_pace_t){frame, MIN((uint32_t)lround(WHOLE_SHARE * frame / period), WHOLE_SHARE)};
}

void player_emit_start(asm_list_t *list, const fire_t *fire) {
    const tune_t *tune = fire->tune;
    const uint32_t line = fire->settings->host.line;
    asm_code(list, "ldx music_video");
    // Timer A is left to the tune, and makes the calls only if the tune goes on changing it.
    if (!tune->varies_period)
        asm_code(list,
                 "lda music_period_low,x\n"
                 "sta $%04X\n"
                 "lda music_period_high,x\n"
                 "sta $%04X",
                 TIMER_B, TIMER_B + 1);
    asm_code(list,
             "@wait: lda $D012\n"
             "       cmp #%u\n"
             "       bne @wait\n"
             "       lda $D011\n"
             "       %s @wait\n"
             "       lda #$11\n"
             "       sta $%04X ; with a frame as its period, the timer stays on this line\n"
             "       lda $DC0D\n"
             "       lda #$%02X\n"
             "       sta $DC0D",
             line % 256, line >= 256 ? "bpl" : "bmi", tune->varies_period ? CONTROL_A : CONTROL_B,
             tune->varies_period ? 0x81 : 0x82);
}

// Each table holds its value less one: the timer counts through 0, and the share is added with the carry set.
static void emit_pace_tables(asm_list_t *list, const tune_t *tune) {
    static const char *const names[] = {"period_low", "period_high", "share_low", "share_high"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint8_t bytes[VIDEO_COUNT];
        for (video_t video = 0; video < VIDEO_COUNT; video++) {
            const player_pace_t pace = pace_on(tune, video);
            bytes[video] = (uint8_t)(((i < 2 ? pace.period : pace.share) - 1) >> i % 2 * 8);
        }
        asm_label(list, asm_symbol(list, "music_%s", names[i]));
        asm_bytes(list, bytes, VIDEO_COUNT, VIDEO_COUNT);
    }
}

void player_emit_interrupt(asm_list_t *list, const tune_t *tune) {
    asm_code(list,
             "music:          lda $DC0D\n"
             "                txa\n"
             "                pha\n"
             "                tya\n"
             "                pha\n"
             "music_video=    ldx #%d\n"
             "                sec\n"
             "music_sum_low=  lda #0\n"
             "                adc music_share_low,x\n"
             "                sta music_sum_low\n"
             "music_sum_high= lda #0\n"
             "                adc music_share_high,x\n"
             "                sta music_sum_high\n"
             "                bcc music_return\n"
             "                lda #0\n"
             "                tax\n"
             "                tay ; as when it was measured: some tunes use what they find\n"
             "music_play:     jsr $%04X\n"
             "music_return:   pla\n"
             "                tay\n"
             "                pla\n"
             "                tax\n"
             "                pla\n"
             "                sta $01\n"
             "                pla\n"
             "                rti",
             VIDEO_NTSC, tune->psid.play);
    emit_pace_tables(list, tune);
    if (!loads_in_place(&tune->psid)) {
        asm_label(list, asm_symbol(list, "music_data"));
        asm_bytes(list, tune->psid.data, tune->psid.size, 16);
    }
}

void player_insert(const tune_t *tune, buffer_t *prg) {
    const psid_t *psid = &tune->psid;
    if (!loads_in_place(psid))
        return;
    const size_t offset = 2 + psid->load - BASIC_START;
    while (prg->size < offset + psid->size)
        buffer_byte(prg, 0);
    memcpy(prg->data + offset, psid->data, psid->size);
}
