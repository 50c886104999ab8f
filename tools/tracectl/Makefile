# SPDX-License-Identifier: GPL-2.0

CFLAGS ?= -O2 -g -flto=auto
PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system
RULESDIR ?= $(PREFIX)/lib/udev/rules.d

compile = $(CC) -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Wshadow -Wmissing-prototypes \
	  -fno-strict-aliasing -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -MMD -MP $(includes) \
	  $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

all: tracectl

include sources.mk

tracectl: main.o $(shared_objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ $(libraries) $(LDLIBS)

# tracectl looks for profiles under PREFIX, which "make install" may be the first to be given.
obj/tools/tracectl/apply/profiles.o: override CPPFLAGS += -DPREFIX='"$(PREFIX)"'
obj/tools/tracectl/apply/profiles.o: obj/prefix

obj/prefix: FORCE
	@mkdir -p $(@D)
	@echo '$(PREFIX)' | cmp -s - $@ || echo '$(PREFIX)' > $@

units := $(notdir $(wildcard ../systemd/*.service))
program = $(DESTDIR)$(PREFIX)/bin/tracectl
manual = $(DESTDIR)$(PREFIX)/share/man/man1/tracectl.1
completion = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/tracectl
rules = $(DESTDIR)$(RULESDIR)/60-tracechan.rules
profiles := $(wildcard profiles/*.conf)
kdump_wants = $(DESTDIR)$(UNITDIR)/kdump-tools-dump.service.wants
shared = $(DESTDIR)$(PREFIX)/share/tracechan

# Installs the file $(1) of ../systemd as $(2), with the paths that tracectl is to have.
install_with_path = sed -E 's,/usr/(bin|share)/,$(PREFIX)/\1/,' ../systemd/$(1) | \
		    install -D -m 644 /dev/stdin $(2)

install: tracectl
	install -D tracectl "$(program)"
	install -D -m 644 ../../Documentation/tracectl.1 "$(manual)"
	install -D -m 644 completion.bash "$(completion)"
	install -D -m 644 -t "$(shared)/profiles" $(profiles)
	for unit in $(units); do \
		$(call install_with_path,$$unit,"$(DESTDIR)$(UNITDIR)/$$unit") || exit; done
	$(call install_with_path,60-tracechan.rules,"$(rules)")
	install -t "$(shared)" ../systemd/beside-vmcore
	mkdir -p "$(kdump_wants)"
	ln -sf ../tracechan-kdump.service "$(kdump_wants)/"

uninstall:
	$(RM) "$(program)" "$(manual)" "$(completion)" "$(rules)" $(units:%="$(DESTDIR)$(UNITDIR)/%")
	$(RM) $(profiles:%="$(shared)/%") "$(shared)/beside-vmcore"
	$(RM) "$(kdump_wants)/tracechan-kdump.service"
	[ ! -d "$(kdump_wants)" ] || rmdir --ignore-fail-on-non-empty "$(kdump_wants)"
	[ ! -d "$(shared)/profiles" ] || rmdir --ignore-fail-on-non-empty "$(shared)/profiles" "$(shared)"

clean:
	$(RM) -r tracectl obj *.o *.d

.PHONY: all install uninstall clean FORCE
