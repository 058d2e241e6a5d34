BENCHES += bench-c64-png

$(OUT)/tests/libpng_peer: $(OUT)/obj/tests/bench/libpng_peer.o
	@mkdir -p $(@D)
	$(LINK)

.PHONY: bench-c64-png
bench-c64-png: $(FIREGEN) $(OUT)/tests/libpng_peer
	@$(WITH_FIREGEN) tests/bench/c64-png $(OUT)/tests/libpng_peer $(OUT)/bench/c64-png
