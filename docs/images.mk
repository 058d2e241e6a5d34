# The README's pictures. They stand side by side, so they have the same height.
.PHONY: images
images: $(FIREGEN)
	$(FIREGEN) render gumbo --frames 250 --border --compression small -o docs/images/gumbo.png
	$(FIREGEN) render fire-tower --frames 166 --size 432x272 --compression small -o docs/images/fire-tower.png
