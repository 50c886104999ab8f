# SPDX-License-Identifier: GPL-2.0
# Builds *_test.c and lays them out, with *_test.sh, for the kernel's runner:
# install/run_kselftest.sh. tests/vm/build calls this.

ifndef KSELFTEST_SRC
$(error set KSELFTEST_SRC to a kernel's tools/testing/selftests, or use tests/vm/build)
endif

# For a whole program. Each case has a limit of its own, of two hours at most.
TIMEOUT := 14400
DEST := install/tracechan

CFLAGS ?= -O2 -g
override CFLAGS += -std=gnu11 -Wall -Wextra -Werror -pthread
override CPPFLAGS += -D_GNU_SOURCE= -MMD -MP -isystem $(KSELFTEST_SRC) -I../../include/uapi \
	$(shell pkg-config --cflags json-c libnl-genl-3.0)
override LDLIBS += -lm $(shell pkg-config --libs json-c libnl-genl-3.0)

programs := $(basename $(wildcard *_test.c))
scripts := $(wildcard *_test.sh)
tests := $(sort $(programs) $(scripts))
helpers := $(basename $(wildcard reboot/*.c))
lib := $(patsubst %.c,%.o,$(wildcard lib/*.c))

# The list is written every time, so that a deleted test leaves it.
all: $(addprefix $(DEST)/,$(tests) $(helpers) netlink.json) install/run_kselftest.sh | $(DEST)
	for test in $(tests); do echo tracechan:$$test; done > install/kselftest-list.txt
	echo timeout=$(TIMEOUT) > $(DEST)/settings
	ln -sfn ../../lib $(DEST)/lib

$(addprefix $(DEST)/,$(programs) $(helpers)): $(DEST)/%: %.o $(lib)
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(DEST)/%.sh: %.sh | $(DEST)
	install $< $@

$(DEST)/netlink.json: ../netlink-spec ../../Documentation/netlink/tracechan.yaml | $(DEST)
	$< json $(KSELFTEST_SRC)/../../.. > $@

install/run_kselftest.sh: | $(DEST)
	cp -r $(KSELFTEST_SRC)/kselftest $(KSELFTEST_SRC)/run_kselftest.sh install

$(DEST):
	mkdir -p $@

clean:
	$(RM) -r install *.[od] lib/*.[od] reboot/*.[od]

.PHONY: all clean
.DELETE_ON_ERROR:

-include $(wildcard *.d lib/*.d reboot/*.d)
