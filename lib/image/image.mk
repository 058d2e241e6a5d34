$(call set_flags,lib/image/alpha.c lib/image/float_frame.c $(wildcard lib/image/flow*.c),$(FLOAT_LOOP_FLAGS))
