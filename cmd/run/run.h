// One run of a subcommand. Its outputs are held back until it has succeeded, so that a failed run
// changes no file.
#pragma once

#include "base/file.h"
#include "cli/options.h"
#include "preset/preset.h"

typedef struct {
    const char *path;
    buffer_t contents;
} pending_output_t;

typedef struct run {
    arena_t *arena;
    diag_t *diag;
    const struct command *command;
    const options_t *options;
    preset_t preset;
    const struct target *target;
    const void *model;   // what the target's `build` made of the preset
    cJSON *report;       // an object to add figures to; --report writes it
    path_list_t inputs;  // the files read, for --depfile
    path_list_t written; // the files of the main output
    ARRAY_OF(pending_output_t) outputs;
    ARRAY_OF(output_file_t *) opened; // under their temporary names
    bool approved;
    size_t printed; // messages
} run_t;

// Opens a preset (a file, "-" or a built-in name) with the options' edits, and builds its model.
status_t run_load(run_t *run, const char *operand);

// Reads a file that the user named, and notes it for --depfile.
status_t run_read(run_t *run, const char *path, size_t limit, buffer_t *contents);

// Queues the command's main output: to -o, or else to standard output.
void run_output(run_t *run, const buffer_t *contents);

// Queues a further file.
void run_output_to(run_t *run, const char *path, const buffer_t *contents);

// Prints the messages not yet seen.
void run_print_messages(run_t *run);

// For a command that writes its main output itself, and must know beforehand that the run will stand.
// The first fails if the file is an input or another output. The second, called once they are all
// claimed, holds --strict and queues the dependency file.
status_t run_claim(run_t *run, const char *path);
status_t run_approve(run_t *run);

// Opens a file that takes its name along with the queued ones.
status_t run_open(run_t *run, const char *path, output_file_t **file);

// Writes what is queued, with the dependency file and the report, and returns the run's last word.
status_t run_finish(run_t *run, status_t status);
