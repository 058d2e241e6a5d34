#include "llvmpipe.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

#include <stdlib.h>
#include <time.h>

enum { VERTEX_BUFFER = 1, INDEX_BUFFER, TEXTURE = 1 };

typedef struct {
    float x, y, u, v;
    float color[4]; // premultiplied, so that one draw call serves both blends
} vertex_t;

typedef struct {
    ARRAY_OF(vertex_t) vertices;
    ARRAY_OF(uint32_t) indices;
} mesh_t;

static const char vertex_shader[] = "#version 130\n"
                                    "flat out vec4 color, quad;\n"
                                    "noperspective out vec2 at;\n"
                                    "void main() {\n"
                                    "    gl_Position = ftransform();\n"
                                    "    gl_PointSize = gl_MultiTexCoord0.x;\n"
                                    "    at = gl_MultiTexCoord0.xy;\n"
                                    "    quad = gl_MultiTexCoord1;\n"
                                    "    color = gl_Color;\n"
                                    "}\n";

#define FRAGMENT_SHADER(body)                                                                                \
    "#version 130\n"                                                                                         \
    "flat in vec4 color, quad;\n"                                                                            \
    "noperspective in vec2 at;\n"                                                                            \
    "uniform sampler2D image;\n"                                                                             \
    "void main() {" body "}\n"

static const char polygon_shader[] = FRAGMENT_SHADER("gl_FragColor = texture(image, at) * color;");
static const char point_shader[] = FRAGMENT_SHADER("gl_FragColor = texture(image, gl_PointCoord) * color;");

// `at` is in pixels from the centre. `quad` holds the level's size, its first row in the image, and the side.
static const char firegen_shader[] = FRAGMENT_SHADER(
    "vec2 inside = clamp((quad.w + 1) / 2 - abs(at), 0, 1);"
    "vec2 texel = clamp((at / quad.w + 0.5) * quad.xy, vec2(0.5), quad.xy - 0.5) + vec2(0, quad.z);"
    "gl_FragColor = texture(image, texel / textureSize(image, 0)) * color * inside.x * inside.y;");

static void use_shader(const char *fragment_shader) {
    const GLuint program = glCreateProgram();
    const char *const sources[] = {vertex_shader, fragment_shader};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
}

void gl_open(arena_t *arena, uint32_t width, uint32_t height) {
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("LP_NUM_THREADS", "0", 1); // draw on this thread
    OSMesaMakeCurrent(OSMesaCreateContextExt(OSMESA_BGRA, 0, 0, 0, NULL),
                      arena_alloc_aligned(arena, (size_t)width * height, 4), GL_UNSIGNED_BYTE, (GLsizei)width,
                      (GLsizei)height);
    glOrtho(0, width, 0, height, -1, 1);
    glDisable(GL_DITHER);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_POINT_SPRITE);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
    glBindTexture(GL_TEXTURE_2D, TEXTURE);
    glBindBuffer(GL_ARRAY_BUFFER, VERTEX_BUFFER);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, INDEX_BUFFER);
    glInterleavedArrays(GL_V2F, sizeof(vertex_t), NULL);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    // NOLINTBEGIN(performance-no-int-to-ptr): OpenGL takes offsets into a buffer as pointers
    glTexCoordPointer(2, GL_FLOAT, sizeof(vertex_t), (const void *)offsetof(vertex_t, u));
    glColorPointer(4, GL_FLOAT, sizeof(vertex_t), (const void *)offsetof(vertex_t, color));
    // NOLINTEND(performance-no-int-to-ptr)
}

static reference_texture_t whole_texture(const gl_frame_t *frame) {
    return (reference_texture_t){
        frame->texture, {0, 0, frame->texture.width, frame->texture.height}, BLEND_ALPHA};
}

static void use_texture(const float_image_t *image, GLint format, GLint filter, GLint wrap) {
    glTexImage2D(GL_TEXTURE_2D, 0, format, (GLsizei)image->width, (GLsizei)image->height, 0, GL_RGBA,
                 GL_FLOAT, image->pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
}

static float_image_t premultiplied_texture(arena_t *arena, const gl_frame_t *frame) {
    const reference_texture_t texture = whole_texture(frame);
    return reference_level(arena, &texture, (uint32_t[]){frame->texture.width, frame->texture.height});
}

// A corner of the regular polygon whose sides touch a circle `side` pixels wide; u and v are in pixels too.
static vertex_t corner_of(const sprite_t *sprite, double side, uint32_t corner, uint32_t corners) {
    const double radius = side / 2 / cos(M_PI / corners), bearing = (2 * corner + 1) * M_PI / corners;
    const double rotated = bearing - radians(sprite->angle);
    const float alpha = sprite->a;
    return (vertex_t){
        (float)(sprite->x + radius * cos(rotated)),
        (float)(sprite->y + radius * sin(rotated)),
        (float)(radius * cos(bearing)),
        (float)(radius * sin(bearing)),
        {sprite->r * alpha, sprite->g * alpha, sprite->b * alpha, sprite->texture == BLEND_ADD ? 0 : alpha}};
}

// Returns how many indices it has uploaded.
static GLsizei upload_mesh(arena_t *arena, const gl_frame_t *frame, gl_shape_t shape) {
    const uint32_t corners = (uint32_t[]){4, 8, 1}[shape];
    mesh_t mesh = {0};
    for (size_t i = 0; i < frame->sprites.count; i++) {
        const sprite_t *sprite = &frame->sprites.items[i];
        const uint32_t first = (uint32_t)mesh.vertices.count;
        for (uint32_t corner = 0; corner < corners; corner++) {
            vertex_t vertex = corner_of(sprite, shape == SHAPE_POINTS ? 0 : sprite->width, corner, corners);
            vertex.u = shape == SHAPE_POINTS ? sprite->width : vertex.u / sprite->width + 0.5F;
            vertex.v = vertex.v / sprite->width + 0.5F;
            ARRAY_PUSH(arena, &mesh.vertices, vertex);
        }
        for (uint32_t corner = 2; corner < corners; corner++)
            for (size_t j = 0; j < 3; j++)
                ARRAY_PUSH(arena, &mesh.indices, first + (uint32_t[]){0, corner - 1, corner}[j]);
    }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh.vertices.count * sizeof(vertex_t)), mesh.vertices.items,
                 GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh.indices.count * sizeof(uint32_t)),
                 mesh.indices.items, GL_STATIC_DRAW);
    return (GLsizei)(shape == SHAPE_POINTS ? mesh.vertices.count : mesh.indices.count);
}

static void draw_mesh(gl_shape_t shape, GLsizei count) {
    if (shape == SHAPE_POINTS)
        glDrawArrays(GL_POINTS, 0, count);
    else
        glDrawElements(GL_TRIANGLES, count, GL_UNSIGNED_INT, NULL);
    glFinish();
}

// Mipmaps, clamping and the fixed-function pipeline are all slower than this.
double gl_time_frame(arena_t *arena, const gl_frame_t *frame, gl_shape_t shape) {
    const float_image_t texture = premultiplied_texture(arena, frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    use_texture(&texture, GL_RGBA8, GL_LINEAR, GL_REPEAT);
    use_shader(shape == SHAPE_POINTS ? point_shader : polygon_shader);
    const GLsizei count = upload_mesh(arena, frame, shape);
    clock_t least = 0;
    for (int run = 0; run < 2; run++) {
        const clock_t start = clock();
        glClear(GL_COLOR_BUFFER_BIT);
        draw_mesh(shape, count);
        const clock_t taken = clock() - start;
        least = run == 0 ? taken : MIN(taken, least);
    }
    return (double)least / CLOCKS_PER_SEC;
}

static void use_float_target(void) {
    GLint viewport[4];
    GLuint framebuffer, renderbuffer;
    glGetIntegerv(GL_VIEWPORT, viewport);
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &renderbuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, viewport[2], viewport[3]);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glClear(GL_COLOR_BUFFER_BIT);
}

void gl_draw_trilinear(arena_t *arena, const gl_frame_t *frame) {
    const float_image_t texture = premultiplied_texture(arena, frame);
    use_float_target();
    use_texture(&texture, GL_RGBA32F, GL_LINEAR_MIPMAP_LINEAR, GL_CLAMP_TO_EDGE);
    glGenerateMipmap(GL_TEXTURE_2D);
    use_shader(polygon_shader);
    draw_mesh(SHAPE_QUADS, upload_mesh(arena, frame, SHAPE_QUADS));
}

// The levels stand one above another in one image. Returns each sprite's `quad` for the shader.
static float_image_t upload_levels(arena_t *arena, const gl_frame_t *frame) {
    const reference_texture_t texture = whole_texture(frame);
    const float_image_t stack = float_image_create(arena, texture.cell.width, 4 * texture.cell.height + 8);
    const float_image_t quads = float_image_create(arena, (uint32_t)frame->sprites.count, 1);
    use_texture(&stack, GL_RGBA32F, GL_LINEAR, GL_CLAMP_TO_EDGE);
    uint32_t *rows = ARENA_NEW(arena, uint32_t, texture.cell.width + 1), next_row = 1; // by a level's width
    for (size_t i = 0; i < frame->sprites.count; i++) {
        const float side = fmaxf(frame->sprites.items[i].width, 1);
        uint32_t size[2];
        reference_level_size(&texture, (float[]){side, side}, size);
        if (rows[size[0]] == 0) {
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)next_row, (GLsizei)size[0], (GLsizei)size[1], GL_RGBA,
                            GL_FLOAT, reference_level(arena, &texture, size).pixels);
            rows[size[0]] = next_row;
            next_row += size[1];
        }
        for (size_t j = 0; j < 4; j++)
            quads.pixels[i][j] = (float[]){(float)size[0], (float)size[1], (float)rows[size[0]], side}[j];
    }
    return quads;
}

void gl_draw_like_firegen(arena_t *arena, const gl_frame_t *frame) {
    const float_image_t quads = upload_levels(arena, frame);
    use_float_target();
    use_shader(firegen_shader);
    glBegin(GL_QUADS);
    for (size_t i = 0; i < frame->sprites.count; i++) {
        sprite_t sprite = frame->sprites.items[i];
        const float side = quads.pixels[i][3];
        sprite.a *= sprite.width * sprite.width / (side * side);
        glMultiTexCoord4fv(GL_TEXTURE1, quads.pixels[i]);
        for (uint32_t corner = 0; corner < 4; corner++) {
            const vertex_t vertex = corner_of(&sprite, side + 1, corner, 4);
            glColor4fv(vertex.color);
            glTexCoord2f(vertex.u, vertex.v);
            glVertex2f(vertex.x, vertex.y);
        }
    }
    glEnd();
}

float_image_t gl_read(arena_t *arena) {
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    const float_image_t image = float_image_create(arena, (uint32_t)viewport[2], (uint32_t)viewport[3]);
    glReadPixels(0, 0, viewport[2], viewport[3], GL_RGBA, GL_FLOAT, image.pixels);
    return image;
}
