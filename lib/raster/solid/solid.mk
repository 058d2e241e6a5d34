$(call set_flags,$(wildcard lib/raster/solid/*.c),$(FLOAT_LOOP_FLAGS))
