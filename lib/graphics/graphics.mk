$(call set_flags,lib/graphics/heightmap.c,$(FLOAT_LOOP_FLAGS))
