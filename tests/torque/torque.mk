# Runs exports in a Torque3D that the caller has built. The presets are those of the first release, so that the
# figures in the manual stay comparable; TORQUE_PRESETS names others.
MEASURE := $(OUT)/tests/torque/measure

$(MEASURE): $(OUT)/obj/tests/torque/measure.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

.PHONY: test-torque
ifeq ($(and $(TORQUE),$(TORQUE_TEMPLATE)),)
test-torque:
	@echo 'test-torque: skipped; give TORQUE=ENGINE and TORQUE_TEMPLATE=Templates/BaseGame/game'
else
test-torque: $(FIREGEN) $(MEASURE)
	TORQUE='$(abspath $(TORQUE))' TORQUE_TEMPLATE='$(abspath $(TORQUE_TEMPLATE))' GAME='$(abspath $(OUT))/torque' \
		TORQUE_PRESETS='$(abspath $(TORQUE_PRESETS))' PATH="$(abspath $(OUT)/bin):$(abspath $(dir $(MEASURE))):$$PATH" \
		bats tests/torque
endif
