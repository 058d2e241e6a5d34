# Loops over a batch's columns, written for the compiler to vectorise. The flag changes no result.
COLUMN_LOOPS := batch cloud emitter look motion nozzle project
$(COLUMN_LOOPS:%=$(OUT)/obj/lib/effect/%.o): FILE_FLAGS := -fno-trapping-math
