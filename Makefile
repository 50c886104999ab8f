# SPDX-License-Identifier: GPL-2.0
KDIR ?= /lib/modules/$(shell uname -r)/build
PREFIX ?= /usr/local

# modprobe looks nowhere else, so the module ignores PREFIX.
release = $(shell cut -d'"' -f2 $(KDIR)/include/generated/utsrelease.h)
module_dir = $(DESTDIR)/lib/modules/$(release)/updates
header_dir = $(DESTDIR)$(PREFIX)/include/tracechan
headers := $(patsubst include/%,%,$(shell find include -type f))
depmod = $(if $(DESTDIR),,PATH=$$PATH:/sbin depmod $(release))

# Builds the directory $(1) the way that any client driver is built. kbuild does not
# notice that the extra symbols have changed, and would leave modules that no longer load.
client = [ $(1)/Module.symvers -nt Module.symvers ] || $(RM) $(1)/Module.symvers; \
	$(MAKE) -C $(KDIR) M=$(CURDIR)/$(1) KBUILD_EXTRA_SYMBOLS=$(CURDIR)/Module.symvers modules

all: module tracectl

module: | $(KDIR)/Makefile
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

$(KDIR)/Makefile:
	$(error No kernel headers in $(KDIR): install linux-headers-$(shell uname -r), or set KDIR)

tracectl:
	$(MAKE) -C tools/tracectl

test-modules: module
	+$(call client,tests/modules)

install: install-module install-headers install-tracectl

install-module: module
	install -D -m 644 kmod/tracechan.ko "$(module_dir)/tracechan.ko"
	install -m 644 Module.symvers "$(module_dir)/tracechan.symvers"
	$(depmod)

install-headers:
	for file in $(headers); do install -D -m 644 include/$$file "$(header_dir)/$$file" || exit; done

install-tracectl: tracectl
	$(MAKE) -C tools/tracectl install

uninstall-tracectl:
	$(MAKE) -C tools/tracectl uninstall

uninstall: uninstall-tracectl | $(KDIR)/Makefile
	$(RM) -r "$(header_dir)"
	$(RM) "$(module_dir)/tracechan.ko" "$(module_dir)/tracechan.symvers"
	$(depmod)

deb:
	debian/make-packages

check:
	tests/check --quick

check-full:
	tests/full/run $(PARTS)

demo:
	tests/demo/run

bench:
	tests/bench/run $(PARTS)

clean:
	$(MAKE) -C tools/tracectl clean
	$(MAKE) -C $(KDIR) M=$(CURDIR) clean

.PHONY: all module tracectl test-modules check check-full demo bench clean deb
.PHONY: install install-module install-headers install-tracectl uninstall uninstall-tracectl
