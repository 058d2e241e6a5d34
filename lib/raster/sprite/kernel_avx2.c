#include "raster/sprite/kernel.h"

#ifdef __x86_64__
#define VECTOR_BYTES 32
#include "raster/sprite/kernel/quads.h"
#include "raster/sprite/kernel/tile.h"

const raster_kernel_t raster_kernel_avx2 = {"avx2",     FETCH_LAYOUT, sizeof(workspace_t),
                                            make_quads, draw_tile,    begin_tile,
                                            draw_part,  end_tile,     develop_tile};
#endif
