// The peer for C64 frames: libpng at zlib level 1, set up as fast as it goes for indexed pictures.
// usage: libpng_peer FOLDER FRAME.png...
// Loads the frames, writes them again into FOLDER, and prints the CPU seconds that the writing took.
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    png_structp reader;
    png_infop info;
} frame_t;

static FILE *open_or_exit(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(1);
    }
    return file;
}

static frame_t load(const char *path) {
    FILE *file = open_or_exit(path, "rb");
    frame_t frame = {.reader = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL)};
    frame.info = png_create_info_struct(frame.reader);
    png_init_io(frame.reader, file);
    png_read_png(frame.reader, frame.info, PNG_TRANSFORM_IDENTITY, NULL);
    fclose(file);
    return frame;
}

static void save(frame_t frame, const char *path) {
    FILE *file = open_or_exit(path, "wb");
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_init_io(writer, file);
    png_set_compression_level(writer, 1);
    png_set_filter(writer, 0, PNG_FILTER_NONE);
    png_write_png(writer, frame.info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&writer, NULL);
    fclose(file);
}

int main(int argc, char **argv) {
    frame_t *frames = calloc((size_t)argc, sizeof *frames);
    for (int i = 2; i < argc; i++)
        frames[i] = load(argv[i]);
    const clock_t start = clock();
    for (int i = 2; i < argc; i++) {
        char path[FILENAME_MAX];
        snprintf(path, sizeof path, "%s/%04d.png", argv[1], i);
        save(frames[i], path);
    }
    printf("%.4f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    free(frames);
    return 0;
}
