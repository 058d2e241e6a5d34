#include "c64/preview/pictures.h"
#include "target/c64_data.h"

static status_t run_tables(run_t *run) {
    return c64_data_write(run, tables_of_fire(run->arena, run->model.fire), picture_of_tables);
}

static const example_t examples[] = {
    {"firegen tables gumbo -f acme -o tables.a", "Every table, for ACME."},
    {"firegen tables gumbo --only charcodes,colcodes -o ramp.bin", "Two tables as raw bytes, in that order."},
    {"firegen tables gumbo -o tables.png", "A picture of the ramps and the cooling map."},
    {0},
};

const command_t tables_command = {
    .id = COMMAND_TABLES,
    .name = "tables",
    .summary = "write a C64 fire's lookup tables as source, data or a picture",
    .operands = TAKES_C64_PRESET,
    .formats = c64_data_formats,
    .examples = examples,
    .run = run_tables,
};
