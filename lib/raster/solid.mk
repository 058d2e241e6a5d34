# Plain loops over floats, written for the compiler to vectorise. Neither flag changes a result.
FLOAT_LOOPS := $(wildcard lib/raster/relief.c lib/raster/solid*.c lib/effect/texture_*.c)
$(FLOAT_LOOPS:%.c=$(OUT)/obj/%.o): FILE_FLAGS := -ftree-vectorize -fno-trapping-math
