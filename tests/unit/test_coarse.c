// Shaded sprites, planes and ribbons at half resolution, against the same frames with all their detail.
#include "support/support.h"

#include "particles/view/frames.h"
#include "particles/view/shader.h"
#include "support/scenes.h"

// Returns the mean square of the differences, in levels.
static double coarse_loss(fixture_t *fixture, const scene_t *scene) {
    const raster_kernel_t *kernel;
    assert_ok(fixture, raster_kernel_choose(NULL, &kernel, &fixture->diag));
    const frame_source_t source =
        frames_create(fixture->arena, frame_assets_create(fixture->arena, scene, kernel),
                      &(frames_desc_t){.camera = camera_create(fixture->arena, scene, 0)});
    void *worker = source.open(source.model, fixture->arena, 1);
    frame_stage_t stage = frames_stage(worker, 30, ORDER_TO_DRAW);
    shader_attach(stage.scratch, scene, &stage.props, &stage.frame);
    image_t images[2];
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        images[i] = image_create(fixture->arena, source.shape);
        stage.frame.exact = i == 1;
        frames_draw(worker, &stage, &images[i]);
    }
    const size_t bytes = image_row_bytes(images) * images->height;
    double squares = 0, light = 0;
    for (size_t i = 0; i < bytes; i++) {
        squares += pow(images[0].pixels[i] - images[1].pixels[i], 2);
        light += images[1].pixels[i];
    }
    assert_true(light / (double)bytes > 8);
    return squares / (double)bytes;
}

// The fainter they are, the more there are, and the more of them are drawn coarsely.
static const uint32_t alphas[] = {3, 8, 24, 128};

#define CLOUD                                                                                                \
    "'size': [160, 96], 'seed': %u, 'duration': 2, 'background': '#000000',"                                 \
    "'cameras': {'c': {'position': [0, -24, 18], 'fov': 20}},"                                               \
    "'effects': [{'type': 'emitter', 'particles': ['p'], 'shape': 'sphere', 'radius': [0, 5], 'speed': 0,"   \
    "'burst': %u}],"

static void assert_unseen(double loss, const char *keys) {
    const double psnr = 10 * log10(255 * 255 / MAX(loss, 1e-6));
    if (psnr > 75)
        fail_msg("nothing was drawn coarsely with %s", keys);
    if (psnr < 46)
        fail_msg("%.1f dB with %s", psnr, keys);
}

static void shading_and_planes_lose_nothing_that_can_be_seen(void **state) {
    static const char *const looks[] = {
        "'ramp': 'blackbody'",
        "'ramp': 'blackbody', 'texture': 'glow', 'blend': 'add', 'heat': 1",
        "'erosion': 0.4, 'erosion_edge': 0.2",
        "'ramp': 'blackbody', 'heat': 0.7, 'erosion': true, 'lit': true",
        "'facing': 'ground'",
        "'facing': 'upright', 'lit': true",
    };
    for (size_t look = 0; look < COUNT_OF(looks); look++) {
        double most = 0;
        for (const uint32_t *alpha = alphas; alpha < alphas + COUNT_OF(alphas); alpha++) {
            const scene_t *scene = SCENE(*state,
                                         CLOUD "'particles': {'p': {'life': 2, 'size': 12, 'angle': [0, 360],"
                                               "'color': '#e0c0a0%02x', %s}}}",
                                         *alpha, 4 + 700 / *alpha, *alpha, looks[look]);
            most = fmax(most, coarse_loss(*state, scene));
        }
        assert_unseen(most, looks[look]);
    }
}

static void ribbons_show_no_seams(void **state) {
    double most = 0;
    for (const uint32_t *alpha = alphas; alpha < alphas + COUNT_OF(alphas); alpha++) {
        const scene_t *scene = SCENE(
            *state,
            CLOUD
            "'particles': {'p': {'life': 2, 'size': 0, 'effects': [{'type': 'mooring', 'spin': 180,"
            "'heading': [0, 360], 'effects': [{'type': 'ribbon', 'position': [0, 4, 0], 'length': 1,"
            "'segments': 12, 'width': 7, 'texture': 'puff', 'blend': 'alpha', 'color': '#e0c0a0%02x'}]}]}}}",
            *alpha, 4 + 400 / *alpha, *alpha);
        most = fmax(most, coarse_loss(*state, scene));
    }
    assert_unseen(most, "a ribbon");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(shading_and_planes_lose_nothing_that_can_be_seen),
        TEST(ribbons_show_no_seams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
