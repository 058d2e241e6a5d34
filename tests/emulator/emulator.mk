# Whole-machine tests. One goal a file, so that -j runs them side by side.
.PHONY: test-emulator
test-emulator: $(patsubst tests/emulator/%.bats,emulator-%,$(wildcard tests/emulator/*.bats))

emulator-%: tests/emulator/%.bats $(FIREGEN) FORCE
	$(WITH_FIREGEN) bats $<
