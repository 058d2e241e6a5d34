BENCHES += bench-speedcode

$(OUT)/tests/speedcode_bench: $(addprefix $(OUT)/obj/tests/,bench/speedcode.o support/sim65.o) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

.PHONY: bench-speedcode
bench-speedcode: $(OUT)/tests/speedcode_bench
	@$<
