# Plain loops over floats, written for the compiler to vectorise. The flags let it use the minimum and maximum
# instructions. None lets it reorder arithmetic, so no pixel depends on them.
FLOAT_LOOPS := $(wildcard lib/raster/relief.c lib/raster/solid*.c lib/effect/texture_*.c)
$(FLOAT_LOOPS:%.c=$(OUT)/obj/%.o): FILE_FLAGS := -fno-trapping-math -ffinite-math-only -fno-signed-zeros
