# SPDX-License-Identifier: GPL-2.0
# Native tests of kmod/format and parts of tracectl.
# "make run" prints TAP; TESTS='mask_*' picks some.

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O1 -g

packages := cmocka libdw libisal json-c libkmod libnl-genl-3.0 libsystemd
format := ../../kmod/format
tool := ../../tools/tracectl
tool_parts := $(filter-out main,$(basename $(notdir $(wildcard $(tool)/*.c))))
sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all

objects := $(patsubst %.c,%.o,$(wildcard *.c)) $(tool_parts:%=tool-%.o) \
	   $(patsubst $(format)/%.c,format-%.o,$(wildcard $(format)/*.c))

compile = $(CC) -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Werror -fno-strict-aliasing \
	  -D_GNU_SOURCE -MMD -MP -I../../include/uapi -I../../kmod -I$(tool) \
	  $(shell $(PKG_CONFIG) --cflags $(packages)) $(sanitize) $(CFLAGS) -c -o $@ $<

unit: $(objects)
	$(CC) $(sanitize) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs $(packages))

format-%.o: $(format)/%.c Makefile
	$(compile)

tool-%.o: $(tool)/%.c Makefile
	$(compile)

%.o: %.c Makefile
	$(compile)

run: unit
	@./unit $(if $(TESTS),'$(TESTS)')

clean:
	$(RM) unit *.o *.d

.PHONY: run clean
.SILENT:
MAKEFLAGS += --no-print-directory

-include $(objects:.o=.d)
