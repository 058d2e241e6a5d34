# The kernel is compiled once for each instruction set. Its plain loops are written to be vectorised, and its
# scalar arithmetic to stay scalar, where it runs beside the vector work.
KERNEL_FLAGS := -fno-tree-slp-vectorize $(if $(findstring -fsanitize,$(CFLAGS)),-DSANITIZED)
kernel_goals = $(OUT)/obj/lib/raster/kernel_$1.o $(OUT)/tidy/lib/raster/kernel_$1.ok

$(call kernel_goals,baseline): FILE_FLAGS := $(KERNEL_FLAGS)
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(call kernel_goals,avx2): FILE_FLAGS := $(KERNEL_FLAGS) -mavx2 -mbmi -mbmi2
$(call kernel_goals,avx512): FILE_FLAGS := $(KERNEL_FLAGS) -mavx512bw -mavx512vl -mavx512vbmi -mbmi -mbmi2
endif
