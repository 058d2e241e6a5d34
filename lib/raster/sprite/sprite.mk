# The kernel is compiled once for each instruction set. Its plain loops are written to be vectorised, and its
# scalar arithmetic to stay scalar, where it runs beside the vector work.
KERNEL_FLAGS := -fno-tree-slp-vectorize $(if $(findstring -fsanitize,$(CFLAGS)),-DSANITIZED)
# Debug information for its inlined variables would nearly double the time to compile it.
KERNEL_FLAGS += $(if $(filter -g,$(CFLAGS)),-g1)
kernel_flags = $(call set_flags,lib/raster/sprite/kernel_$1.c,$(KERNEL_FLAGS) $2)

$(call kernel_flags,baseline)
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(call kernel_flags,avx2,-mavx2 -mbmi -mbmi2)
$(call kernel_flags,avx512,-mavx512bw -mavx512vl -mavx512vbmi -mbmi -mbmi2)
endif
$(call set_flags,lib/raster/sprite/shaded.c,$(FLOAT_LOOP_FLAGS))
$(call set_flags,lib/raster/sprite/raster.c,$(FLOAT_LOOP_FLAGS))
