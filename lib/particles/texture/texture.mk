$(call set_flags,$(patsubst %,lib/particles/texture/paint_%.c,cloud light rolling) lib/particles/texture/heap.c,$(FLOAT_LOOP_FLAGS))
