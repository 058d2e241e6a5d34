#include "raster/sprite/sprite.h"

sprite_pick_t layer_pick(const layer_t *layer, const uint32_t *indices, uint32_t count, sprite_room_t *room) {
    if (layer->sprites)
        return (sprite_pick_t){layer->sprites, indices, count};
    while (room->indices.count < count) {
        const uint32_t index = (uint32_t)room->indices.count;
        ARRAY_PUSH(room->arena, &room->indices, index);
    }
    ARRAY_RESERVE(room->arena, &room->sprites, count);
    for (uint32_t i = 0; i < count; i++)
        room->sprites.items[i] = layer->remake(layer->maker, indices[i]);
    return (sprite_pick_t){room->sprites.items, room->indices.items, count};
}
