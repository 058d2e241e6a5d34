#include "c64/codegen/emit_bobs.h"

#include "base/buffer.h"
#include "c64/codegen/emit_heats.h"

enum {
    BAND_PLACES = 255, // as 0 ends a band's list
    ROWS_ABOVE = BOB_MAX_SIDE - 1,
    INLINE_CELLS = 7, // more would put the loop's branch out of range
};

// Returns false if the bob is too far out to touch the area.
static bool place_of(const fire_t *fire, bob_grid_t grid, bob_t bob, uint32_t *place) {
    const uint32_t column = (uint32_t)bob.x + grid.margin, row = (uint32_t)(bob.y + ROWS_ABOVE);
    *place = row * grid.pitch + column;
    return column < grid.pitch && row < fire->area.height + ROWS_ABOVE;
}

// A place below the area, for the bobs with which constant-time code makes up its number.
static uint32_t idle_place(const fire_t *fire, bob_grid_t grid) {
    return (fire->area.height + ROWS_ABOVE) * grid.pitch;
}

static void add_place(bob_grid_t *grid, const heater_t *heater, uint32_t place) {
    grid->first = MIN(grid->first, place);
    for (size_t i = 0; i < heater->cells.count; i++)
        grid->end =
            MAX(grid->end, place + heater->cells.items[i].y * grid->pitch + heater->cells.items[i].x + 1);
}

static void add_flight(const codegen_t *gen, bob_grid_t *grid, const heater_t *heater) {
    for (size_t step = 0; step < heater->flight.count; step++) {
        const bob_list_t bobs = heater->flight.items[step];
        uint32_t place;
        for (size_t i = 0; i < bobs.count; i++)
            if (place_of(gen->fire, *grid, bobs.items[i], &place))
                add_place(grid, heater, place);
    }
    if (heater->flight.count > 0 && codegen_is_constant_time(gen))
        add_place(grid, heater, idle_place(gen->fire, *grid));
}

static uint32_t widest_margin(heater_list_t heaters, uint32_t margin) {
    for (size_t index = 0; index < heaters.count; index++)
        for (size_t i = 0; heaters.items[index].flight.count > 0 && i < heaters.items[index].cells.count; i++)
            margin = MAX(margin, heaters.items[index].cells.items[i].x);
    return margin;
}

// They start a place early, since a band's places count from 1.
static void emit_addresses(codegen_t *gen, bob_grid_t grid) {
    const uint32_t count = grid.end - grid.first + 1;
    const asm_operand_t nowhere = asm_at(codegen_variable(gen, "nowhere", 1), 0);
    asm_operand_t *heats = ARENA_NEW(gen->arena, asm_operand_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = grid.first + i - 1;
        if (!kernel_find_heat(gen, place % grid.pitch - grid.margin, place / grid.pitch - ROWS_ABOVE,
                              &heats[i]))
            heats[i] = nowhere;
    }
    codegen_address_tables(
        gen, "cell", heats, count,
        arena_printf(gen->arena, "The address of each heat that bobs fly over, %u a row", grid.pitch));
}

bob_grid_t emit_bob_grid(codegen_t *gen) {
    const fire_t *fire = gen->fire;
    bob_grid_t grid = {.first = UINT32_MAX};
    for (size_t i = 0; i < fire->scenes.count; i++)
        grid.margin = widest_margin(fire->scenes.items[i].heaters, grid.margin);
    grid.pitch = fire->area.width + grid.margin;
    for (size_t i = 0; i < fire->scenes.count; i++)
        for (size_t index = 0; index < fire->scenes.items[i].heaters.count; index++)
            add_flight(gen, &grid, &fire->scenes.items[i].heaters.items[index]);
    if (grid.end > 0) {
        emit_addresses(gen, grid);
        codegen_variable(gen, "next_bob", 1);
    }
    return grid;
}

void emit_flight_start(routine_t *routine, const char *name) {
    CODE(routine,
         "lda #<%s_flight\n"
         "sta %s_at\n"
         "lda #>%s_flight\n"
         "sta %s_at+1",
         name, name, name, name);
}

void emit_flight_advance(routine_t *routine, const char *name) {
    CODE(routine,
         "       clc\n"
         "%s_at= lda $FFFF\n"
         "       adc %s_at\n"
         "       sta %s_at\n"
         "       tax\n"
         "       lda #0\n"
         "       adc %s_at+1\n"
         "       sta %s_at+1\n"
         "       cpx #<%s_landed\n"
         "       sbc #>%s_landed",
         name, name, name, name, name, name, name);
    const routine_mark_t landed = routine_unless(routine, BCC, "flies_on");
    emit_flight_start(routine, name);
    routine_end(routine, landed);
}

// The places of a step's bobs, counted from the grid's first.
typedef struct {
    uint32_t items[HEATER_MAX_BOBS], count;
} place_list_t;

// Constant-time code gets at least `least`.
static place_list_t list_places(const codegen_t *gen, bob_grid_t grid, bob_list_t bobs, uint32_t least) {
    place_list_t places = {0};
    uint32_t place;
    for (size_t i = 0; i < bobs.count; i++)
        if (place_of(gen->fire, grid, bobs.items[i], &place))
            places.items[places.count++] = place - grid.first;
    while (codegen_is_constant_time(gen) && places.count < least)
        places.items[places.count++] = idle_place(gen->fire, grid) - grid.first;
    return places;
}

// Returns a bit for each band that any bob is ever in.
static uint32_t find_bands(const codegen_t *gen, bob_grid_t grid, const heater_t *heater, uint32_t most) {
    uint32_t bands = 0;
    for (size_t step = 0; step < heater->flight.count; step++) {
        const place_list_t places = list_places(gen, grid, heater->flight.items[step], most);
        for (uint32_t i = 0; i < places.count; i++)
            bands |= 1U << places.items[i] / BAND_PLACES;
    }
    return bands;
}

static void emit_flight(codegen_t *gen, bob_grid_t grid, const heater_t *heater, const char *name,
                        uint32_t bands, uint32_t most) {
    codegen_table(gen, &gen->tables, arena_printf(gen->arena, "%s_flight", name),
                  "A line for each step: its length, and for each band the bobs' places and a 0");
    for (uint32_t step = 0; step < heater->flight.count; step++) {
        const place_list_t places = list_places(gen, grid, heater_bobs(heater, step), most);
        uint8_t line[ASM_PAGE], length = 1;
        for (uint32_t rest = bands; rest; rest &= rest - 1) {
            for (uint32_t i = 0; i < places.count; i++)
                if (places.items[i] / BAND_PLACES == (uint32_t)__builtin_ctz(rest))
                    line[length++] = (uint8_t)(1 + places.items[i] % BAND_PLACES);
            line[length++] = 0;
        }
        line[0] = length;
        asm_bytes(&gen->tables, line, length, length);
    }
    asm_label(&gen->tables, asm_symbol(&gen->tables, "%s_landed", name));
}

static void emit_shape(routine_t *routine, bob_grid_t grid, const heater_t *heater, uint32_t band) {
    for (size_t i = 0; i < heater->cells.count; i++) {
        const uint32_t at =
            band * BAND_PLACES + heater->cells.items[i].y * grid.pitch + heater->cells.items[i].x;
        CODE(routine,
             "        lda cell_lows+%u,y\n"
             "        sta @store+1\n"
             "        lda cell_highs+%u,y\n"
             "        sta @store+2\n"
             "@store: stx $FFFF",
             at, at);
    }
}

static void emit_read(routine_t *routine, const char *name, uint32_t band, uint32_t read) {
    CODE(routine,
         "              inc next_bob\n"
         "              ldy next_bob\n"
         "%s_read%u_%u= lda $FFFF,y",
         name, band, read);
}

// Returns the cycles of a bob, and adds to the routine's count only those without any.
static uint32_t emit_band(codegen_t *gen, routine_t *routine, bob_grid_t grid, const heater_t *heater,
                          const char *name, uint32_t band) {
    emit_read(routine, name, band, 0);
    CODE(routine, "beq %s_done%u", name, band);
    const uint32_t empty = routine_cycles(routine) + 1;
    if (routine->constant_time)
        CODE(routine, "nop");
    const routine_mark_t loop = routine_loop(routine, "each_bob");
    CODE(routine, "tay");
    if (heater->cells.count <= INLINE_CELLS) {
        emit_shape(routine, grid, heater, band);
    } else {
        routine_t shape = codegen_routine(gen, arena_printf(gen->arena, "%s_shape%u", name, band), NULL);
        emit_shape(&shape, grid, heater, band);
        routine_call(routine, shape.name, codegen_add_routine(gen, &shape));
    }
    emit_read(routine, name, band, 1);
    routine_end_loop(routine, loop, BNE, 1);
    CODE(routine, "%s_done%u:", name, band);
    const uint32_t turn = routine_cycles(routine) - loop.cycles + 1;
    routine->cycles = empty;
    return turn;
}

bob_turns_t emit_bobs(codegen_t *gen, routine_t *routine, bob_grid_t grid, const heater_t *heater,
                      const char *name) {
    uint32_t most = 0, turn = 0;
    for (size_t step = 0; step < heater->flight.count; step++) {
        const uint32_t count = list_places(gen, grid, heater->flight.items[step], 0).count;
        most = MAX(most, count);
    }
    const uint32_t bands = find_bands(gen, grid, heater, most);
    emit_flight(gen, grid, heater, name, bands, most);
    if (!bands)
        return (bob_turns_t){0};

    for (uint32_t byte = 0; byte < 2; byte++) {
        CODE(routine, "lda %s_at+%u", name, byte);
        for (uint32_t rest = bands; rest; rest &= rest - 1)
            for (uint32_t read = 0; read < 2; read++)
                CODE(routine, "sta %s_read%d_%u+%u", name, __builtin_ctz(rest), read, byte);
    }
    CODE(routine, "lda #0\n"
                  "sta next_bob");
    for (uint32_t rest = bands; rest; rest &= rest - 1)
        turn = emit_band(gen, routine, grid, heater, name, (uint32_t)__builtin_ctz(rest));
    routine->cycles += most * turn;

    // Two reads of each cell may cross a page, and so may the two of the flight and the branch.
    const uint32_t stated = MIN((uint32_t)__builtin_popcount(bands), most);
    return (bob_turns_t){(most - stated) * turn, most * (2 * (uint32_t)heater->cells.count + 3)};
}
