# The README's pictures stand side by side, so they have the same height.
# `make example-images PAGES=docs/NAME.md` remakes only those of one page.
PAGES ?= $(wildcard docs/*.md)
.PHONY: images example-images
images: example-images
	$(FIREGEN) render gumbo --frames 250 --border --compression small -o docs/images/gumbo.png
	$(FIREGEN) render fire-tower --frames 166 --size 432x272 --compression small -o docs/images/fire-tower.png

example-images: $(FIREGEN)
	docs/render-examples $(FIREGEN) $(PAGES)
