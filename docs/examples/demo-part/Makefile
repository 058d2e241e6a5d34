# make, then run part.prg in an emulator: x64sc -moncommands part.labels part.prg
FIREGEN ?= firegen

part.prg: part.o logo.o music.o fire.o fire.cfg
	ld65 -C fire.cfg -Ln part.labels -o $@ $(filter %.o,$^)

fire.s: fire.json
	$(FIREGEN) speedcode $< -o $@ --linker-config fire.cfg

fire.cfg: fire.s ;

%.o: %.s
	ca65 -g -o $@ $<

.PHONY: clean
clean:
	rm -f *.o fire.s fire.cfg part.prg part.labels
