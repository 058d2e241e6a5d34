// The files that make a flipbook a Godot 4 scene. They name no folder of a project, so they work in any.
#pragma once

#include "godot/flipbook.h"

// `old` is the text of the file that each replaces, or "". Its uid is kept, since other scenes refer to that.

// Whether godot_write_scene made this scene, though Godot may have saved it since.
bool godot_is_own_scene(const char *text);

// A .tscn file.
void godot_write_scene(const godot_flipbook_t *flipbook, const char *old, buffer_t *out);

// The .import file of any of the textures.
void godot_write_import(const godot_flipbook_t *flipbook, const char *old, buffer_t *out);
