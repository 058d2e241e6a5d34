$(call set_flags,$(patsubst %,lib/particles/texture/paint_%.c,cloud light),$(FLOAT_LOOP_FLAGS))
