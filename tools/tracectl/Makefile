# SPDX-License-Identifier: GPL-2.0

CFLAGS ?= -O2 -g -flto=auto
PREFIX ?= /usr/local
UNITDIR ?= $(PREFIX)/lib/systemd/system

compile = $(CC) -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Wshadow -Wmissing-prototypes \
	  -fno-strict-aliasing -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -MMD -MP $(includes) \
	  $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

all: tracectl

include sources.mk

tracectl: main.o $(shared_objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ $(libraries) $(LDLIBS)

# tracectl looks for profiles under PREFIX, which "make install" may be the first to be given.
obj/tools/tracectl/apply/files.o: override CPPFLAGS += -DPREFIX='"$(PREFIX)"'
obj/tools/tracectl/apply/files.o: obj/prefix

obj/prefix: FORCE
	@mkdir -p $(@D)
	@echo '$(PREFIX)' | cmp -s - $@ || echo '$(PREFIX)' > $@

units := $(notdir $(wildcard ../systemd/*.service))
program = $(DESTDIR)$(PREFIX)/bin/tracectl
manual = $(DESTDIR)$(PREFIX)/share/man/man1/tracectl.1
completion = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/tracectl

install: tracectl
	install -D tracectl "$(program)"
	install -D -m 644 ../../Documentation/tracectl.1 "$(manual)"
	install -D -m 644 completion.bash "$(completion)"
	for unit in $(units); do sed 's|/usr/bin/|$(PREFIX)/bin/|' ../systemd/$$unit | \
		install -D -m 644 /dev/stdin "$(DESTDIR)$(UNITDIR)/$$unit" || exit; done

uninstall:
	$(RM) "$(program)" "$(manual)" "$(completion)" $(units:%="$(DESTDIR)$(UNITDIR)/%")

clean:
	$(RM) -r tracectl obj *.o *.d

.PHONY: all install uninstall clean FORCE
