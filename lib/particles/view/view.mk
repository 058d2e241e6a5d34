# Loops over a batch's columns, written for the compiler to vectorise. The flags change no result.
$(call set_flags,lib/particles/view/cloud.c,-fno-trapping-math)
$(call set_flags,lib/particles/view/density.c,$(FLOAT_LOOP_FLAGS))
# A sprite is quicker to store a member at a time than to gather into vectors.
$(call set_flags,lib/particles/view/project.c,-fno-trapping-math -fno-tree-slp-vectorize)
