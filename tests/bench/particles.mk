BENCHES += bench-particles

$(OUT)/tests/llvmpipe_peer: FILE_LIBS = $(shell $(PKG_CONFIG) --libs osmesa)
$(OUT)/tests/llvmpipe_peer: $(addprefix $(OUT)/obj/tests/,bench/llvmpipe_peer.o bench/llvmpipe.o support/raster_reference.o) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

# PARTS picks some of: llvmpipe threads tower scaling kernels.
.PHONY: bench-particles
bench-particles: $(FIREGEN) $(OUT)/tests/llvmpipe_peer
	@$(WITH_FIREGEN) tests/bench/particles $(OUT)/tests/llvmpipe_peer $(OUT)/bench/particles $(PARTS)
