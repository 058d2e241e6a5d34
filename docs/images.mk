# The README's pictures stand side by side, so they have the same height.
# `make example-images PAGES=docs/NAME.md` remakes only those of one page.
PAGES ?= $(wildcard docs/*.md)
BLAST := explosion --grid 6x1 --size 120x120 --set background=transparent --compression small
.PHONY: images example-images
images: example-images
	$(FIREGEN) render burning-logo --frames 100-199 -o docs/images/burning-logo.gif
	$(FIREGEN) render fire-tower --frames 14-173 --every 2 --size 320x200 -o docs/images/fire-tower.gif
	$(FIREGEN) render gumbo --frames 250 --border --compression small -o docs/images/gumbo.png
	$(FIREGEN) render gumbo --frames 200 --compression small -o docs/images/display-ecm.png
	$(FIREGEN) render gumbo --set display=smooth --frames 200 --compression small -o docs/images/display-smooth.png
	$(FIREGEN) render burning-logo --frames 131 --compression small -o docs/images/burning-logo.png
	$(FIREGEN) render heat-bobs --frames 84 --compression small -o docs/images/heat-bobs.png
	$(FIREGEN) render tower-64 --frames 80 --compression small -o docs/images/tower-64.png
	$(FIREGEN) render furnace --frames 200 --compression small -o docs/images/display-multicolor.png
	$(FIREGEN) render fire-tower --frames 202 --size 432x272 --compression small -o docs/images/fire-tower.png
	$(FIREGEN) render pixel-flame --grid 6x1 --scale 3 --compression small -o docs/images/pixel-flame.png
	$(FIREGEN) render pixel-puff --frames 1-6 --grid 6x1 --scale 3 --compression small -o docs/images/pixel-puff.png
	$(FIREGEN) render pixel-explosion --frames 2-11 --grid 5x1 --scale 2 --compression small -o docs/images/pixel-explosion.png
	$(FIREGEN) render pixel-magic --grid 4x1 --scale 2 --compression small -o docs/images/pixel-magic.png
	$(FIREGEN) render $(BLAST) --set cameras.front.fit=true -o docs/images/sheet-bounds.png
	$(FIREGEN) render $(BLAST) --fit -o docs/images/sheet-fit.png

example-images: $(FIREGEN)
	docs/render-examples $(FIREGEN) $(PAGES)
