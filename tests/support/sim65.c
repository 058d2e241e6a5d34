#include "support/sim65.h"

#include "base/file.h"
#include "base/process.h"
#include "c64/asm/code.h"
#include "c64/link/program.h"

#include <stdlib.h>
#include <string.h>

enum { SIM_WRITE = 0xFFF7, SIM_EXIT = 0xFFF9, STANDARD_OUTPUT = 1 };

typedef enum { RUN_DUMPING, RUN_COUNTING, RUN_WITHOUT_STEPS } sim_mode_t;

static uint32_t address_of(const sim_machine_t *machine, const char *name) {
    return (uint32_t)asm_find(&machine->module->list, name)->value;
}

status_t sim_link(arena_t *arena, const module_t *module, sim_machine_t **machine, diag_t *diag) {
    sim_machine_t *linked = ARENA_NEW(arena, sim_machine_t, 1);
    *machine = linked;
    linked->module = module;
    TRY(process_temporary_folder(arena, &linked->folder, diag));
    for (uint32_t i = 0; i < ASM_MEMORY; i++)
        linked->memory[i] = (uint8_t)(i * 73 + i / 251);
    buffer_t file = {.arena = arena};
    TRY(program_link(module, &file, diag));

    const layout_t *layout = &module->layout;
    const uint32_t first = file.data[0] + 256U * file.data[1] - 2;
    for (const layout_block_t *block = layout->blocks; block < layout->blocks + layout->block_count; block++)
        if (block->id == REGION_TABLES || block->id == REGION_CODE)
            memcpy(linked->memory + block->region.first, file.data + block->region.first - first,
                   block->region.size);
    return STATUS_OK;
}

static void write_dump(asm_list_t *host, uint32_t address, uint32_t size) {
    asm_code(host,
             "lda #<%u\n"
             "sta arguments\n"
             "lda #>%u\n"
             "sta arguments+1\n"
             "lda #<%u\n"
             "ldx #>%u\n"
             "jsr write",
             address, address, size, size);
}

static void write_events(asm_list_t *host, const sim_machine_t *machine) {
    asm_code(host,
             "event_at= ldx #0\n"
             "          lda t\n"
             "          cmp events,x\n"
             "          bne no_event\n"
             "          lda t+1\n"
             "          cmp events+1,x\n"
             "          bne no_event\n"
             "          lda events+2,x\n"
             "          inx\n"
             "          inx\n"
             "          inx\n"
             "          stx event_at\n"
             "          lsr\n"
             "          bcs restart\n"
             "          jsr %u\n"
             "          jmp no_event\n"
             "restart:  jsr %u\n"
             "no_event:",
             address_of(machine, "cue"), address_of(machine, "init"));
    if (asm_find(&machine->module->list, "source"))
        asm_code(host,
                 "        lda t\n"
                 "        and #%d\n"
                 "        tay\n"
                 "        ldx #0\n"
                 "feed:   lda external,y\n"
                 "        sta %u,x\n"
                 "        iny\n"
                 "        inx\n"
                 "        cpx #%u\n"
                 "        bne feed",
                 SIM_EXTERNAL_ROWS - 1, address_of(machine, "source"), machine->module->fire->area.width);
}

static void write_data(asm_list_t *host, const sim_plan_t *plan) {
    asm_code(host, "arguments:");
    asm_bytes(host, (uint8_t[]){0, 0, STANDARD_OUTPUT, 0}, 4, 4);
    asm_code(host, "t:");
    asm_space(host, 2);
    asm_code(host, "events:");
    for (uint32_t i = 0; i <= plan->event_count; i++) {
        const sim_event_t event = i < plan->event_count ? plan->events[i] : (sim_event_t){.step = UINT16_MAX};
        asm_bytes(host, (uint8_t[]){(uint8_t)event.step, (uint8_t)(event.step >> 8), event.restarts}, 3, 3);
    }
    asm_code(host, "external:");
    asm_bytes(host, plan->external, sizeof plan->external, 16);
}

// sim65 takes a call's arguments from a stack, whose pointer is at $00 here.
static asm_list_t write_host(arena_t *arena, const sim_machine_t *machine, const sim_plan_t *plan,
                             sim_mode_t kind) {
    asm_list_t host = {.arena = arena};
    asm_segment(&host, "HOST", SIM_HOST_START);
    asm_code(&host,
             "        ldx #$FF\n"
             "        txs\n"
             "        cld\n"
             "        jsr %u\n"
             "again:",
             address_of(machine, "init"));
    write_events(&host, machine);
    asm_code(&host, "%s %u", kind == RUN_WITHOUT_STEPS ? "bit" : "jsr", address_of(machine, "step"));
    if (kind == RUN_DUMPING) {
        const bool exported = asm_find(&machine->module->list, "backgrounds");
        write_dump(&host, address_of(machine, "screen"), SCREEN_CELLS);
        write_dump(&host, 0xD800, SCREEN_CELLS);
        write_dump(&host, exported ? address_of(machine, "backgrounds") : 0xD021, ECM_BACKGROUNDS);
        write_dump(&host, address_of(machine, "done"), 1);
    }
    asm_code(&host,
             "          inc t\n"
             "          bne @compare\n"
             "          inc t+1\n"
             "@compare: lda t\n"
             "          cmp #<%u\n"
             "          lda t+1\n"
             "          sbc #>%u\n"
             "          bcs @done\n"
             "          jmp again\n"
             "@done:",
             plan->steps, plan->steps);
    if (kind == RUN_DUMPING) {
        write_dump(&host, 0, ASM_MEMORY / 2);
        write_dump(&host, ASM_MEMORY / 2, SIM_MEMORY_END - ASM_MEMORY / 2);
    }
    asm_code(&host,
             "        lda #0\n"
             "        jmp %d\n"
             "write:  ldy #<arguments\n"
             "        sty $00\n"
             "        ldy #>arguments\n"
             "        sty $01\n"
             "        jsr %d\n"
             "        rts",
             SIM_EXIT, SIM_WRITE);
    write_data(&host, plan);
    asm_locate(&host);
    return host;
}

static status_t simulate(const sim_machine_t *machine, const sim_plan_t *plan, sim_mode_t kind,
                         buffer_t *output, diag_t *diag) {
    arena_t *arena = output->arena;
    uint8_t *memory = memcpy(ARENA_NEW(arena, uint8_t, ASM_MEMORY), machine->memory, ASM_MEMORY);
    const asm_list_t host = write_host(arena, machine, plan, kind);
    asm_assemble(&host, memory);
    // Version 2, a 6502, the stack pointer's address, and where to load and start.
    const uint8_t header[] = {
        's', 'i', 'm', '6', '5', 2, 0, 0, 0, 0, SIM_HOST_START % 256, SIM_HOST_START / 256};
    buffer_t image = {.arena = arena};
    buffer_append(&image, header, sizeof header);
    buffer_append(&image, memory, SIM_MEMORY_END);
    const char *path = arena_printf(arena, "%s/image", machine->folder);
    TRY(file_write(arena, path, image.data, image.size, diag));
    const char *limit = arena_printf(arena, "%llu", 60000ULL * plan->steps + 40000000);
    const char *const dumping[] = {"sim65", "-x", limit, path, NULL};
    const char *const counting[] = {"sim65", "-c", "-x", limit, path, NULL};
    const int32_t status = process_run(kind == RUN_DUMPING ? dumping : counting, output);
    return status == 0 ? STATUS_OK
                       : diag_fail(diag, STATUS_IO, NOWHERE, "sim65 ended with status %d", status);
}

status_t sim_run(arena_t *arena, const sim_machine_t *machine, const sim_plan_t *plan, sim_result_t *result,
                 diag_t *diag) {
    buffer_t output = {.arena = arena};
    TRY(simulate(machine, plan, RUN_DUMPING, &output, diag));
    const size_t frames = plan->steps * sizeof(sim_frame_t);
    if (output.size != frames + SIM_MEMORY_END)
        return diag_fail(diag, STATUS_IO, NOWHERE, "sim65 wrote %zu bytes", output.size);
    *result = (sim_result_t){(const sim_frame_t *)output.data, output.data + frames};
    return STATUS_OK;
}

// The host's own cycles are those of a run in which `bit` stands for the `jsr`.
static status_t cycles_of_first(arena_t *arena, const sim_machine_t *machine, uint32_t steps,
                                uint64_t *cycles, diag_t *diag) {
    *cycles = 0;
    if (steps == 0)
        return STATUS_OK;
    buffer_t with = {.arena = arena}, without = {.arena = arena};
    TRY(simulate(machine, &(sim_plan_t){.steps = steps}, RUN_COUNTING, &with, diag));
    TRY(simulate(machine, &(sim_plan_t){.steps = steps}, RUN_WITHOUT_STEPS, &without, diag));
    *cycles = strtoull(buffer_text(&with), NULL, 10) - strtoull(buffer_text(&without), NULL, 10) +
              (uint64_t)steps * asm_cycles(BIT, MODE_ABS);
    return STATUS_OK;
}

status_t sim_cycles(arena_t *arena, const sim_machine_t *machine, uint32_t first, uint32_t last,
                    uint64_t *cycles, diag_t *diag) {
    uint64_t before;
    TRY(cycles_of_first(arena, machine, first, &before, diag));
    TRY(cycles_of_first(arena, machine, last + 1, cycles, diag));
    *cycles -= before;
    return STATUS_OK;
}
