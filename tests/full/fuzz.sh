#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs each fuzzer for $TC_FUZZ_S seconds, by default 600, and prints what they covered.
# The corpus grows in the cache.
# shellcheck disable=SC2317 # ktap_test_result calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

vm=$TC_CHECKOUT/tests/vm
corpus=${TC_BUILD%/*/*/*}/corpus
declare -A covers=(
	[image]='kmod/lib/(decode/.*|image/(chunk|clocks|event|fields|walk))\.c'
	[vmcore]='(tracectl/vmcore/(salvage|signpost)|kmod/lib/recover/(dating|recover))\.c'
	[render]='kmod/lib/(text/conversion|image/render)\.c'
	[setting]='kmod/lib/text/(amount|mask|setting)\.c'
	[tracepoint]='(tracectl/tracepoints/.*|kmod/lib/image/members)\.c'
	[match]='kmod/lib/match/.*\.c'
	[script]='tracectl/apply/script\.c'
	[filter]='tracectl/filter/(groups|moment|number|where)\.c'
)

# seed NAME TEXT...
seed() {
	local text

	mkdir -p "$corpus/$1"
	for text in "${@:2}"; do
		printf %b "$text" > "$corpus/$1/seed-$(cksum <<< "$text" | cut -d' ' -f1)"
	done
}

make_seeds() {
	local image choice forms

	seed image
	seed vmcore
	for image in plain reserved; do
		LLVM_PROFILE_FILE=/dev/null tests/fuzz/vmcore_seed < "$TC_OUT/$image.elf" \
			> "$corpus/vmcore/seed-$image" &&
			tracectl report "$TC_OUT/$image.elf" -o "$TC_OUT/$image" || return
		rm -f "$TC_OUT/$image.elf"
	done
	# The samples are of every format, and the recorded seeds are of the current one.
	for image in tests/data/*.image "$TC_OUT"/{tour,stream,locks,events,plain,reserved}; do
		for choice in {0..15}; do
			{ cat "$image" && printf %b "\\x$(printf %x "$choice")"; } \
				> "$corpus/image/seed-${image##*/}-$choice"
		done
	done
	mapfile -t forms < <(cut -f1,2 --output-delimiter=$'\n' tests/data/mask-forms.tsv)
	seed setting "${forms[@]}" debug 64KiB 1.5ms freeze
	seed match '!(i<-1 || u&0x3) && (s~"a*[b-d]" || y==f)\0aaaa\x30\0\x04\0' 'l>=010||comm!=x' \
		'a/*.c\0b/a/?.c'
	seed script 'set nic rx --level debug # on\r\nset "a b" c\\ d'
	seed render '%-+08.*llx %c %.3s %pI4 %pMF %*phC %pi4b %%\0\1aaaaaaaa\2\6\0\0\0\0\0\0\0abcdef'
	seed tracepoint
	tests/fuzz/tracepoint-seeds "$TC_OUT/events" "$corpus/tracepoint"
	seed filter '\0used>=1.5MiB' '\0action=shr*' '\0error=-ENOMEM' '\0load<75%' '\0duration!=2ms' \
		'\1all,-on 0x3' '\0021,5-9' '\3-10s' '\0032031-04-05 13:05:07.5 UTC' '\0035 min ago'
}

# run_fuzzer NAME SECONDS OPTION...
run_fuzzer() {
	LLVM_PROFILE_FILE=$TC_OUT/$1.%p.raw FUZZ_IMAGE=$TC_OUT/tour "tests/fuzz/fuzz_$1.fuzzer" \
		-max_total_time="$2" -timeout=20 -rss_limit_mb=2048 -malloc_limit_mb=256 \
		-entropic_scale_per_exec_time=1 -artifact_prefix="$TC_OUT/$1-" "${@:3}" "$corpus/$1" \
		&> "$TC_OUT/$1.log"
}

# The large seeds of images run thirty times as slowly, so small inputs get most of the time.
fuzz() {
	local seconds=${TC_FUZZ_S:-600}

	if [[ $1 == image ]]; then
		run_fuzzer image $((seconds * 3 / 4)) -max_len=4096 || return
		grep '^Done ' "$TC_OUT/image.log" | sed 's/^/# small images: /'
		seconds=$((seconds / 4 + 1))
	fi
	run_fuzzer "$1" "$seconds"
}

# coverage NAME: an object for each source file, with what that fuzzer reached in it.
coverage() {
	llvm-cov export --summary-only "tests/fuzz/fuzz_$1.fuzzer" \
		--instr-profile="$TC_OUT/$1.profile" | jq '.data[0].files[]'
}

found_nothing() {
	grep '^Done ' "$TC_OUT/$1.log" | sed 's/^/# /' ||
		{ grep -v '^#' "$TC_OUT/$1.log" | tail -n 60 | sed 's/^/# /' && return 1; }
	llvm-profdata merge -o "$TC_OUT/$1.profile" "$TC_OUT/$1".*.raw &&
		coverage "$1" | jq -ser --arg files "${covers[$1]}" '
			[.[] | select(.filename | test($files)).summary.lines] |
			"# \(map(.covered) | add) of \(map(.count) | add) lines in \($files)"'
}

# walk.c finds the records of every format, so no line of it may be missed.
walks_every_format() {
	is "$(coverage image | jq -r 'select(.filename | endswith("/walk.c")).summary.lines |
		"\(.count - .covered) lines missed"')" "0 lines missed"
}

"$vm/need" clang libclang-rt-dev llvm
quietly make -j"$(nproc)" -C tests/fuzz || ktap_exit_fail_msg "the fuzzers do not build"
# shellcheck disable=SC2016 # the kernel's syntax
quietly "$vm/boot" --no-build --reboots --mem 512M --append 'memmap=3M$0x8000000' \
	--out "$TC_OUT" -- tests/fuzz/record-seeds || ktap_exit_fail_msg "no seeds were recorded"
make_seeds || ktap_exit_fail_msg "the dumps gave no seeds"
for name in "${!covers[@]}"; do
	(($(jobs -r | wc -l) < $(nproc))) || wait -n
	fuzz "$name" &
done
wait

ktap_set_plan $((${#covers[@]} + 1))
for name in "${!covers[@]}"; do
	ktap_test_result "$name" found_nothing "$name"
done
ktap_test_result "every format" walks_every_format
ktap_finished
