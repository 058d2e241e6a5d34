# The reference pages are written by the program, from its own tables. A test keeps them current.
.PHONY: reference
reference: $(FIREGEN)
	$(FIREGEN) manual -f commands -o docs/reference-commands.md
	$(FIREGEN) manual -f c64 -o docs/reference-c64.md
	$(FIREGEN) manual -f particles -o docs/reference-particles.md
