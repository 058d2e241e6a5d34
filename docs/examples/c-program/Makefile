# make, then run torch.prg in an emulator.
FIREGEN ?= firegen

# The two -u options link the load address and the BASIC line from cc65's library.
torch.prg: main.c fire.s fire.cfg
	cl65 -t c64 -O -g -C fire.cfg -u __LOADADDR__ -u __EXEHDR__ -Ln torch.labels -o $@ main.c fire.s

fire.s: fire.json
	$(FIREGEN) speedcode $< -o $@ --linker-config fire.cfg

fire.cfg: fire.s ;

.PHONY: clean
clean:
	rm -f *.o fire.s fire.cfg torch.prg torch.labels
