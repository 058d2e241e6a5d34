# The NEON kernel, which an x86-64 machine does not otherwise compile: its pixel tests, run by qemu-user.
ARM64_ROOT := $(abspath $(OUT))/arm64/sysroot
ARM64_PKG_CONFIG := env PKG_CONFIG_SYSROOT_DIR=$(ARM64_ROOT) PKG_CONFIG_LIBDIR=$(ARM64_ROOT)/usr/lib/aarch64-linux-gnu/pkgconfig:$(ARM64_ROOT)/usr/share/pkgconfig pkg-config

$(ARM64_ROOT)/.unpacked: .ci/packages
	$(call say,FETCH,$(@D)) .ci/unpack-sysroot arm64 $(@D) libc6-dev libgcc-$$(gcc -dumpversion)-dev \
		$$(awk '$$1 ~ /^(build|test)$$/ && $$2 == "module" { print $$4 }' $<)
	@touch $@

.PHONY: test-arm64
test-arm64: $(ARM64_ROOT)/.unpacked
	$(MAKE) --no-print-directory OUT=$(OUT)/arm64 CC='clang --target=aarch64-linux-gnu --sysroot=$(ARM64_ROOT)' \
		CFLAGS='-O2 -Werror' LDFLAGS=-fuse-ld=lld PKG_CONFIG='$(ARM64_PKG_CONFIG)' \
		RUNNER='qemu-aarch64 -L $(ARM64_ROOT)' unit-raster unit-geometry unit-shading unit-solid
