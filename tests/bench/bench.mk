# Each tests/bench/NAME.mk adds its goal to BENCHES. They run one at a time, also under -j.
.PHONY: bench
bench: $(FIREGEN)
	@for goal in $(BENCHES); do $(MAKE) --no-print-directory $$goal || exit; done
