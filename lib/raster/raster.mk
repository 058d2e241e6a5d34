# The kernel is compiled once for each instruction set. Its plain loops are written to be vectorised.
kernel_goals = $(OUT)/obj/lib/raster/kernel_$1.o $(OUT)/tidy/lib/raster/kernel_$1.ok

$(call kernel_goals,baseline) $(addprefix $(OUT)/obj/lib/raster/,mipmap.o bleed.o): FILE_FLAGS := -ftree-vectorize
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
$(call kernel_goals,avx2): FILE_FLAGS := -ftree-vectorize -mavx2 -mbmi -mbmi2
$(call kernel_goals,avx512): FILE_FLAGS := -ftree-vectorize -mavx512bw -mavx512vl -mavx512vbmi -mbmi -mbmi2
endif
