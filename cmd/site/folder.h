// The folder of a site: its page, style, scripts and frames.
#pragma once

#include "site/card.h"

extern const builtin_file_t site_files[]; // those of cmd/site/files

// The path of one of those, or of another file that lies with them.
const char *site_path(arena_t *arena, const char *folder, const char *name);

const char *site_page_path(arena_t *arena, const char *folder);

// Writes the style and scripts. Fails first if there is an index.html that is no site's.
status_t site_create(arena_t *arena, const char *folder, diag_t *diag);

// Makes a temporary site, in which frames can be drawn while those of the site in `folder` stay as they are.
status_t site_create_draft(arena_t *arena, const char *folder, const char **draft, diag_t *diag);

// Moves the draft's frames to the site, and only then removes the others there.
status_t site_take_frames(arena_t *arena, const char *folder, const char *draft, diag_t *diag);

// Removes the frames of the cards whose number is not `kept`.
status_t site_remove_frames(arena_t *arena, const char *folder, uint64_t kept, diag_t *diag);
