# Loops over a batch's columns, written for the compiler to vectorise. The flag changes no result.
$(call set_flags,lib/particles/view/cloud.c lib/particles/view/project.c,-fno-trapping-math)
$(call set_flags,lib/particles/view/density.c,$(FLOAT_LOOP_FLAGS))
