// A frame's sprites as CSV.
#pragma once

#include "particles/view/draw_list.h"
#include "render/frame_source.h"

#define LISTING_HEADER "frame,pool,texture,blend,x,y,depth,size,angle,r,g,b,a\n"

// A two-pass pool lists both its passes.
void listing_write(arena_t *scratch, const scene_t *scene, const draw_list_t *list, uint32_t frame,
                   const row_stream_t *stream);
