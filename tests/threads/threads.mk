# ThreadSanitizer cannot be combined with the other sanitizers, so it has a build of its own.
.PHONY: test-threads run-threads
test-threads:
	$(MAKE) --no-print-directory OUT=$(OUT)/threads CC=clang CFLAGS='-O1 -gline-tables-only -Werror -fsanitize=thread' run-threads

run-threads: $(FIREGEN)
	@$(WITH_FIREGEN) bats tests/threads
