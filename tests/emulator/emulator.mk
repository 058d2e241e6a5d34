# Whole-machine tests, in VICE. One goal a file, so that -j runs them side by side.
.PHONY: test-emulator emulator-tools
test-emulator: $(patsubst tests/emulator/%.bats,emulator-%,$(wildcard tests/emulator/*.bats))

EMULATOR_TOOLS := $(OUT)/tests/emulator/run-c64 $(OUT)/tests/emulator/match-frames
emulator-tools: $(EMULATOR_TOOLS)

$(OUT)/tests/emulator/run-c64: $(addprefix $(OUT)/obj/tests/emulator/,run_c64.o vice.o) $(LIBRARY)
$(OUT)/tests/emulator/match-frames: $(OUT)/obj/tests/emulator/match_frames.o
$(EMULATOR_TOOLS):
	@mkdir -p $(@D)
	$(LINK)

emulator-%: tests/emulator/%.bats $(FIREGEN) $(EMULATOR_TOOLS) FORCE
	@PATH="$(abspath $(OUT))/bin:$(abspath $(OUT))/tests/emulator:$$PATH" bats $<
