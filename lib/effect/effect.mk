# Loops over a batch's columns, written for the compiler to vectorise. Neither flag changes a result.
COLUMN_LOOPS := batch cloud emitter look motion nozzle project
$(COLUMN_LOOPS:%=$(OUT)/obj/lib/effect/%.o): FILE_FLAGS := -ftree-vectorize -fno-trapping-math
