# SPDX-License-Identifier: GPL-2.0
# The libFuzzer programs. tests/full/fuzz.sh builds and runs them.

flags := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
	 -fprofile-instr-generate -fcoverage-mapping
compile = clang -std=gnu11 -fno-strict-aliasing -D_GNU_SOURCE -MMD -MP $(includes) $(flags) \
	  -fsanitize=fuzzer-no-link -c -o $@ $<

all: $(patsubst %.c,%.fuzzer,$(wildcard fuzz_*.c)) vmcore_seed

include ../../tools/tracectl/sources.mk

# The C library's macros for obstacks align an address by adding it to a null pointer.
obj/tools/tracectl/tracepoints/%.o: flags += -fno-sanitize=pointer-overflow

# refusal.c takes the place of message.c, which would end the process.
linked := refusal.o images.o \
	  $(filter-out %/util/message.o obj/tools/tracectl/cmd/%,$(shared_objects))

%.fuzzer: %.o $(linked)
	clang $(flags) -fsanitize=fuzzer -o $@ $^ $(libraries)

vmcore_seed: vmcore_seed.o $(linked)
	clang $(flags) -o $@ $^ $(libraries)

.PHONY: all
.SECONDARY:
