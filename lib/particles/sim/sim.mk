# Loops over a batch's columns, written for the compiler to vectorise. The flag changes no result.
$(call set_flags,$(wildcard lib/particles/sim/*.c),-fno-trapping-math)
