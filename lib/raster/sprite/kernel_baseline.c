// The kernel for any x86-64 (SSE2) or arm64 (NEON) processor.
#define VECTOR_BYTES 16
#include "raster/sprite/kernel/quads.h"
#include "raster/sprite/kernel/tile.h"

const raster_kernel_t raster_kernel_baseline = {"baseline", FETCH_LAYOUT, sizeof(workspace_t),
                                                make_quads, draw_tile,    begin_tile,
                                                draw_part,  end_tile,     develop_tile};
