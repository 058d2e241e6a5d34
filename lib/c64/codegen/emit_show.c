#include "c64/codegen/emit_kernel.h"
#include "c64/codegen/emit_parts.h"

static uint32_t is_waiting(const stage_t *stage) {
    return stage->phase == PHASE_BURN && stage->scene->until_cue ? UINT8_MAX : 0;
}

// A cue can end such a scene by itself.
static uint32_t waits_to_its_end(const stage_t *stage) {
    return is_waiting(stage) && stage->scene->burnout == 0;
}

static uint32_t is_done(const stage_t *stage) {
    return stage->phase == PHASE_DONE;
}

static uint32_t clears_cue(const stage_t *stage) {
    return stage->clears_cue;
}

static uint32_t starts_scene(const stage_t *stage) {
    return stage->starts_scene;
}

static uint32_t next_of(const stage_t *stage) {
    return stage->next;
}

// The high byte is counted down when the low one reaches 0, and the stage ends when both do.
static uint32_t steps_of(const stage_t *stage) {
    return stage->steps % 256 + DIVIDE_UP(stage->steps, 256) * 256;
}

// The listing reads each row's lean from a fixed place, so the pattern itself is moved.
static void emit_turned_wave(codegen_t *draft, routine_t *routine) {
    if (!codegen_is_listing(draft))
        return;
    if (!asm_find(&draft->code, "turn_wave")) {
        const uint32_t height = draft->fire->area.height;
        codegen_variable(draft, "addpatt", height);
        routine_t turn = codegen_routine(draft, "turn_wave", "Copies the lean of each row.");
        CODE(&turn, "ldy wave_at");
        for (uint32_t y = 0; y < height; y++)
            CODE(&turn, "lda leans1+%u,y : sta addpatt+%u", y, y);
        codegen_keep(draft, &turn);
    }
    CODE(routine, "jsr turn_wave");
}

static void emit_wave_advance(codegen_t *draft, routine_t *step) {
    const fire_t *fire = draft->fire;
    codegen_variable(draft, "wave_left", 1);
    CODE(step, "dec wave_left");
    const mark_t moved = routine_unless(step, BNE, "wave_stays");
    CODE(step, "lda #%u : sta wave_left : ldx wave_at : inx : cpx #%u", fire->wave_every, fire->wave_length);
    const mark_t wrapped = routine_unless(step, BNE, "wave_in_range");
    CODE(step, "ldx #0");
    routine_end(step, wrapped);
    CODE(step, "stx wave_at");
    emit_turned_wave(draft, step);
    routine_end(step, moved);
}

// Returns its cycles.
static uint32_t emit_next_stage(sequencer_t *script) {
    codegen_t *draft = script->draft;
    const fire_t *fire = draft->fire;
    sequencer_variable(script, "stage", 1, SET_EACH_STAGE, next_of);
    sequencer_variable(script, "steps", 2, SET_EACH_STAGE, steps_of);
    if (sequencer_any(script, is_waiting))
        sequencer_variable(script, "waiting", 1, SET_EACH_STAGE, is_waiting);
    if (sequencer_any(script, is_done))
        sequencer_variable(script, "done", 1, SET_EACH_STAGE, is_done);
    else
        codegen_variable(draft, "done", 1);
    asm_symbol(&draft->code, "done")->exported = true;

    asm_blank(&draft->tables);
    asm_comment(&draft->tables, "What each stage of the show sets");
    routine_t routine = codegen_routine(draft, "next_stage", "Starts the next ignition, burn or burn-out.");
    CODE(&routine, "ldx stage");
    sequencer_emit_settings(script, &routine, SET_EACH_STAGE);
    if (!routine.even)
        CODE(&routine, "lda #1 : sta feed_due");
    if (sequencer_any(script, clears_cue)) {
        sequencer_emit_load(script, &routine, "clears_cue", clears_cue);
        const mark_t cleared = routine_unless(&routine, BEQ, "cue_kept");
        CODE(&routine, "lda #0 : sta cued");
        routine_end(&routine, cleared);
    }

    routine_t scene =
        codegen_routine(draft, "start_scene", "Starts the source again, and with the show the wave.");
    sequencer_emit_settings(script, &scene, SET_EACH_SCENE);
    if (fire->wave_length) {
        CODE(&scene, "txa");
        const mark_t restarted = routine_unless(&scene, BNE, "wave_runs_on");
        CODE(&scene, "sta wave_at : lda #%u : sta wave_left", fire->wave_every);
        emit_turned_wave(draft, &scene);
        routine_end(&scene, restarted);
    }
    sequencer_emit_load(script, &routine, "starts_scene", starts_scene);
    const mark_t started = routine_unless(&routine, BEQ, "same_scene");
    routine_call(&routine, "start_scene", codegen_keep(draft, &scene));
    routine_end(&routine, started);
    return codegen_keep(draft, &routine);
}

static void emit_cue_check(routine_t *step, uint32_t next_stage_cycles) {
    CODE(step, "lda waiting");
    const mark_t waiting = routine_unless(step, BEQ, "not_waiting");
    CODE(step, "sta steps+1 ; so that they never run out\n lda cued");
    const mark_t cued = routine_unless(step, BEQ, "not_cued");
    routine_call(step, "next_stage", next_stage_cycles);
    routine_end(step, cued);
    routine_end(step, waiting);
}

static routine_t emit_step(sequencer_t *script) {
    codegen_t *draft = script->draft;
    // The middle is written first, as it decides what a stage has to set.
    routine_t step = codegen_routine(draft, "step", "Advances the show by a step.");
    routine_t middle = {.list = asm_section(&draft->code), .name = step.name, .even = step.even};
    emit_source_row(script, &middle);
    emit_ramp_and_kernel(script, &middle, emit_kernel_calls(draft));
    if (draft->plan->recolorings)
        CODE(&middle, "jsr recolor");
    if (draft->plan->desc.schedule)
        CODE(&middle, "jsr move_edges");
    if (draft->fire->wave_length)
        emit_wave_advance(draft, &middle);
    emit_source_advance(script, &middle);
    const uint32_t next_stage_cycles = emit_next_stage(script);

    if (sequencer_any(script, is_waiting))
        emit_cue_check(&step, next_stage_cycles);
    routine_append(&step, &middle);
    CODE(&step, "dec steps");
    const mark_t low = routine_unless(&step, BNE, "same_stage");
    CODE(&step, "dec steps+1");
    const mark_t high = routine_unless(&step, BNE, "steps_remain");
    routine_call(&step, "next_stage", next_stage_cycles);
    routine_end(&step, high);
    routine_end(&step, low);
    if (sequencer_any(script, waits_to_its_end))
        emit_cue_check(&step, next_stage_cycles);
    if (draft->paced)
        CODE(&step, "jsr pace");
    draft->step_cycles = asm_cycles(JSR, MODE_ABS) + routine_close(&step);
    return step;
}

// Sets every heat to 0, and builds the subtract-and-divide tables.
static void emit_cold_start(codegen_t *draft, routine_t *init) {
    const uint32_t most = draft->fire->cooling_max;
    CODE(init, "lda #0 : tax");
    mark_t loop = routine_loop(init, "clear_subtabs");
    for (uint32_t cooling = 0; cooling <= most; cooling++) {
        codegen_work_page(draft, arena_printf(draft->arena, "subtab%u", cooling));
        CODE(init, "sta subtab%u,x", cooling);
    }
    CODE(init, "inx");
    routine_again(init, loop, BNE, ASM_PAGE);

    routine_t clear =
        routine_open(&draft->code, false, "clear_heats", "Clears the heats that are not in the code.");
    CODE(&clear, "lda #0");
    routine_fill(&clear, draft->heats.items, draft->heats.count);
    codegen_keep(draft, &clear);
    CODE(init, "jsr clear_heats");
    if (draft->plan->desc.schedule && !codegen_unrolls(draft))
        CODE(init, "jsr open_rows");
    if ((plan_has_operands(draft->plan) || plan_shows(draft->plan, SHOW_CHANGE)) && !codegen_unrolls(draft))
        CODE(init, "jsr kernel ; with the tables at 0, clears the heats in the code\n"
                   "jsr clear_heats\n"
                   "jsr kernel ; and then the colours that it remembers");

    CODE(init, "ldx #1");
    loop = routine_loop(init, "make_subtabs");
    CODE(init, "txa : lsr : lsr : sta subtab0,x");
    for (uint32_t cooling = 1; cooling <= most; cooling++)
        CODE(init, "lda subtab%u-1,x : sta subtab%u,x", cooling - 1, cooling);
    CODE(init, "inx");
    routine_again(init, loop, BNE, ASM_PAGE - 1);
}

static void emit_vic_setup(routine_t *init) {
    CODE(init, "lda $DD02 : ora #3 : sta $DD02\n"
               "lda $DD00 : and #$FC : ora #dd00 : sta $DD00\n"
               "lda #d018 : sta $D018 : lda #d016 : sta $D016 : lda #d011 : sta $D011");
}

void emit_show(codegen_t *draft, uint32_t unroller_zero_page) {
    routine_t init = routine_open(&draft->code, false, "init", "Sets everything up, and starts the show.");
    if (draft->under_basic)
        CODE(&init, "lda $01 ; if the BASIC ROM hides some of the module, switch it off\n"
                    "and #3 : cmp #3 : bne *+4 : dec $01");
    if (codegen_unrolls(draft)) {
        emit_unroller(draft, unroller_zero_page);
        CODE(&init, "jsr unroll");
    }
    emit_first_ramp(draft, &init);
    const routine_t step = emit_step(sequencer_create(draft));
    CODE(&init, "lda #0 : sta done : sta cued : sta stage : jsr next_stage");
    emit_cold_start(draft, &init);
    if (draft->standalone && fire_has_external_source(draft->fire))
        CODE(&init, "dec source ; not written yet");
    if (draft->plan->desc.schedule) {
        emit_edges(draft);
        CODE(&init, "jsr start_edges");
    }
    if (draft->plan->recolorings)
        emit_strips(draft, &init);
    if (draft->paced)
        emit_pace(draft, &init);
    if (codegen_owns_vic(draft))
        emit_vic_setup(&init);
    routine_close(&init);

    codegen_variable(draft, "cued", 1);
    routine_t cue =
        routine_open(&draft->code, false, "cue", "Ends an until-cue burn. Changes only A and the flags.");
    CODE(&cue, "lda #1 : sta cued");
    routine_close(&cue);

    uint32_t address = draft->code_address;
    const routine_t *const entries[] = {&init, &step, &cue};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        asm_symbol(&draft->code, "%s", entries[i]->name)->exported = true;
        routine_place(entries[i], &draft->code, &address);
    }
    for (size_t i = 0; i < draft->routines.count; i++)
        routine_place(&draft->routines.items[i], &draft->code, &address);
    emit_rows(draft, address);
}
