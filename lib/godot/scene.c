#include "godot/scene.h"

#include "base/escape.h"
#include "godot/shader.h"

#include <math.h>
#include <string.h>

// What lies under the pivot is above the floor for a camera that looks down by at least 1 in this.
#define FLOOR_RUN 4

// Of Godot's CanvasItem.TextureFilter.
enum { FILTER_NEAREST = 1, FILTER_LINEAR_WITH_MIPMAPS = 4 };

static void put_string(const char *text, buffer_t *out) {
    buffer_byte(out, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            buffer_byte(out, '\\');
        buffer_byte(out, (uint8_t)*text);
    }
    buffer_byte(out, '"');
}

// Copies the first uid that stands before `end`.
static void keep_uid(const char *old, const char *end, const char *before, buffer_t *out) {
    static const char key[] = "uid=\"uid://";
    const char *found = strstr(old, key);
    if (!found || found > end)
        return;
    const char *id = found + strlen(key);
    const size_t length = strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789");
    if (length > 0 && id[length] == '"')
        buffer_printf(out, "%s%s%.*s\"", before, key, (int)length, id);
}

// The cell in metres, with the pivot at the origin and Y up.
typedef struct {
    double width, height, middle_x, middle_y;
} godot_quad_t;

static godot_quad_t quad_of(const sheet_t *sheet) {
    const image_t *cell = &sheet->job->source->shape;
    const sheet_placement_t at = sheet->placement;
    return (godot_quad_t){cell->width / at.pixels_per_metre, cell->height / at.pixels_per_metre,
                          (cell->width / 2.0 - at.pivot_x) / at.pixels_per_metre,
                          (at.pivot_y - cell->height / 2.0) / at.pixels_per_metre};
}

static void write_material(const godot_flipbook_t *flipbook, buffer_t *out) {
    buffer_t code = {.arena = out->arena};
    godot_write_shader(flipbook, &code);
    buffer_puts(out, "\n[sub_resource type=\"Shader\" id=\"shader\"]\ncode = ");
    put_string(buffer_text(&code), out);
    // Each copy of the scene needs a material of its own to hold its frame. The editor shows the one set
    // here.
    buffer_printf(
        out,
        "\n\n[sub_resource type=\"ShaderMaterial\" id=\"material\"]\nresource_local_to_scene = true\n"
        "shader = SubResource(\"shader\")\nshader_parameter/frame = %u.0\n",
        flipbook->sheet->job->selection.count / 4);
    if (flipbook->space == GODOT_3D) {
        const godot_quad_t quad = quad_of(flipbook->sheet);
        buffer_printf(out, "shader_parameter/toward_camera = %f\n",
                      CLAMP(FLOOR_RUN * (quad.height / 2 - quad.middle_y), 0, quad.width / 2));
    }
    for (size_t i = 0; i < GODOT_TEXTURE_COUNT; i++)
        if (flipbook->textures[i])
            buffer_printf(out, "shader_parameter/%s = ExtResource(\"%s\")\n", godot_texture_uniforms[i],
                          godot_texture_uniforms[i]);
}

static void write_animation(const godot_flipbook_t *flipbook, buffer_t *out) {
    const uint32_t frames = flipbook->sheet->job->selection.count;
    const double seconds = frames * render_frame_seconds(flipbook->sheet->job);
    buffer_printf(out,
                  "\n[sub_resource type=\"Animation\" id=\"play\"]\nlength = %.9f\nloop_mode = %d\n"
                  "tracks/0/type = \"value\"\ntracks/0/path = NodePath(\".:%s:shader_parameter/frame\")\n"
                  "tracks/0/interp = 1\ntracks/0/loop_wrap = false\n"
                  "tracks/0/keys = {\n\"times\": PackedFloat32Array(0, %.9f),\n"
                  "\"transitions\": PackedFloat32Array(1, 1),\n\"update\": 0,\n\"values\": [0.0, %u.0]\n}\n",
                  seconds, flipbook->sheet->placement.loops,
                  flipbook->space == GODOT_2D ? "material" : "material_override", seconds, frames);
    buffer_puts(out, "\n[sub_resource type=\"AnimationLibrary\" id=\"animations\"]\n"
                     "_data = {\n&\"play\": SubResource(\"play\")\n}\n");
}

// The sprite is the first cell, and the shader draws the others in its place. In Compatibility, the
// node's filter overrules the shader's.
static void write_sprite(const godot_flipbook_t *flipbook, const char *name, buffer_t *out) {
    const sheet_cell_t cell = sheet_cell(flipbook->sheet, 0, 0);
    const sheet_placement_t at = flipbook->sheet->placement;
    const bool whole = godot_is_pixel_art(flipbook);
    buffer_printf(
        out,
        "\n[node name=\"%s\" type=\"Sprite2D\"]\ntexture_filter = %d\nmaterial = SubResource(\"material\")\n"
        "texture = ExtResource(\"%s\")\ncentered = false\noffset = Vector2(%.3f, %.3f)\n"
        "region_enabled = true\nregion_rect = Rect2(%u, %u, %u, %u)\nmetadata/pixels_per_metre = %f\n",
        name, whole ? FILTER_NEAREST : FILTER_LINEAR_WITH_MIPMAPS, godot_texture_uniforms[GODOT_COLOR],
        whole ? -round(at.pivot_x) : -at.pivot_x, whole ? -round(at.pivot_y) : -at.pivot_y, cell.x, cell.y,
        cell.width, cell.height, at.pixels_per_metre);
}

// The shader turns the quad, so its bounds are those of every way that it can face.
static void write_billboard(const godot_flipbook_t *flipbook, const char *name, buffer_t *out) {
    const godot_quad_t quad = quad_of(flipbook->sheet);
    const double reach = hypot(quad.width / 2 + fabs(quad.middle_x), quad.height / 2 + fabs(quad.middle_y));
    buffer_printf(out,
                  "\n[sub_resource type=\"QuadMesh\" id=\"quad\"]\nsize = Vector2(%.6g, %.6g)\n"
                  "center_offset = Vector3(%.6g, %.6g, 0)\n",
                  quad.width, quad.height, quad.middle_x, quad.middle_y);
    buffer_printf(
        out,
        "\n[node name=\"%s\" type=\"MeshInstance3D\"]\nmaterial_override = SubResource(\"material\")\n"
        "cast_shadow = 0\ncustom_aabb = AABB(%.4g, %.4g, %.4g, %.4g, %.4g, %.4g)\ngi_mode = 0\n"
        "mesh = SubResource(\"quad\")\n",
        name, -reach, -reach, -reach, 2 * reach, 2 * reach, 2 * reach);
}

bool godot_is_own_scene(const char *text) {
    return strstr(text, godot_texture_uniforms[GODOT_COLOR]) != NULL;
}

void godot_write_scene(const godot_flipbook_t *flipbook, const char *old, buffer_t *out) {
    buffer_puts(out, "[gd_scene format=3");
    keep_uid(old, old + strcspn(old, "]"), " ", out);
    buffer_puts(out, "]\n\n");
    for (size_t i = 0; i < GODOT_TEXTURE_COUNT; i++) {
        if (!flipbook->textures[i])
            continue;
        buffer_puts(out, "[ext_resource type=\"Texture2D\" path=");
        put_string(flipbook->textures[i], out);
        buffer_printf(out, " id=\"%s\"]\n", godot_texture_uniforms[i]);
    }
    write_material(flipbook, out);
    write_animation(flipbook, out);
    const char *name = escape_identifier(out->arena, flipbook->name);
    if (flipbook->space == GODOT_2D)
        write_sprite(flipbook, name, out);
    else
        write_billboard(flipbook, name, out);
    buffer_puts(out, "\n[node name=\"AnimationPlayer\" type=\"AnimationPlayer\" parent=\".\"]\n"
                     "libraries = {\n&\"\": SubResource(\"animations\")\n}\nautoplay = \"play\"\n");
}

// By default Godot would repaint faint pixels with their neighbours' colour, which makes a premultiplied glow
// a bright square, and would compress a texture that it finds in 3D.
void godot_write_import(const godot_flipbook_t *flipbook, const char *old, buffer_t *out) {
    buffer_puts(out, "[remap]\n\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"");
    keep_uid(old, old + strlen(old), "\n", out);
    buffer_printf(out,
                  "\n\n[params]\n\ncompress/mode=0\nmipmaps/generate=%s\nprocess/fix_alpha_border=false\n"
                  "process/premult_alpha=false\ndetect_3d/compress_to=0\n",
                  godot_is_pixel_art(flipbook) ? "false" : "true");
}
