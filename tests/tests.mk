# tests/unit/test_NAME.c is one cmocka program; the other C files there are shared by all of them.
UNIT_TESTS := $(patsubst tests/unit/%.c,$(OUT)/tests/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(patsubst %.c,$(OUT)/obj/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
CLI_TESTS := $(patsubst tests/cli/%.bats,cli-%,$(wildcard tests/cli/*.bats))
WITH_FIREGEN := PATH="$(abspath $(OUT))/bin:$$PATH"

$(OUT)/obj/tests/unit/%.o: FILE_FLAGS = $(shell $(PKG_CONFIG) --cflags cmocka)
$(OUT)/tests/test_%: FILE_LIBS = $(shell $(PKG_CONFIG) --libs cmocka)
$(OUT)/tests/test_%: $(OUT)/obj/tests/unit/test_%.o $(UNIT_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

# One goal a test file (unit-NAME, cli-NAME), so that -j runs them side by side.
unit-%: $(OUT)/tests/test_% FORCE
	$<

cli-%: tests/cli/%.bats $(FIREGEN) FORCE
	$(WITH_FIREGEN) bats $<

.PHONY: test test-programs FORCE
test-programs: $(FIREGEN) $(UNIT_TESTS)
test: $(UNIT_TESTS:$(OUT)/tests/test_%=unit-%) $(CLI_TESTS)

# Builds the source package and a clone again, so it is not part of `test`.
.PHONY: test-install
test-install:
	bats tests/cli/install

.PHONY: baseline
baseline: $(FIREGEN)
	$(FIREGEN) check -q $(basename $(notdir $(PRESETS))) --baseline tests/baseline/presets.json --update
