# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The measurements that run on the host. $build is a build directory, $out is for scratch.
# shellcheck disable=SC2154

# Prints the bytes of a function of tc_bench, with any part that the compiler moved away.
code_bytes() {
	nm -S -t d "$build/tests/modules/tc_bench.ko" |
		awk -v name="$1" '$4 == name || $4 == name ".cold" { sum += $2 } END { print sum }'
}

# count_instructions REGEX: in the function that writes an int and a u64, with its relocations.
count_instructions() {
	objdump -dr --no-show-raw-insn "$build/kmod/tracechan.ko" |
		sed -n '/<__tchan_write12>:$/,/^$/p' | grep -cE "$1" || true
}

bench_code() {
	local empty

	empty=$(code_bytes loop_empty)
	figure site_code "$(code_bytes loop_tchan_scalars) - $empty"
	figure trace_event_code "$(code_bytes loop_trace_event) - $empty"
	(($(count_instructions '\scmpxchg\s') == 1)) || die "the fast path is not where it was"
	# An xchg with memory locks the bus unasked, and an indirect call may go through a thunk.
	figure locked "$(count_instructions '\s(lock|mfence|xchg.*\()')"
	figure indirect "$(count_instructions '(call|jmp) +\*|indirect_thunk')"
}

# The images that tests/bench/turns has left are named for their row and their number of records.
check_turns() {
	local image name records

	for image in "$out"/*.turns; do
		IFS=. read -r name records _ <<< "${image##*/}"
		"$build/tools/tracectl/tracectl" report "$image" turns |
			expect_lines "$records" ' turns info on: (q=[0-9]+ bytes=1099511627776$|data)'
		figure "${name}_bytes" "$("$TOP/tests/bench/space.py" "$image" turns)"
		rm "$image"
	done
}

bench_native() {
	local source=$TOP/tests/bench/native

	"$source/stubs" "$out/stubs"
	# shellcheck disable=SC2046 # a list of words
	gcc -O2 -fpeel-loops -fno-strict-aliasing -fno-ipa-cp -fno-inline-functions -mno-sse4 \
		-Wall -Werror -D_GNU_SOURCE -pthread \
		-I"$TOP"/{kmod,include,include/uapi} -idirafter "$out/stubs" -o "$out/native" \
		"$source/time.c" "$TOP"/kmod/lib/image/{chunk,walk}.c $(pkg-config --libs libisal)
	"$out/native"
}

# best_time NAME RUNS COMMAND...: in milliseconds.
best_time() {
	local start

	figure "$1" "$(for _ in $(seq "$2"); do
		start=${EPOCHREALTIME/./}
		"${@:3}" > /dev/null
		echo $((${EPOCHREALTIME/./} - start))
	done | sort -n | sed -n 1p) / 1000"
}

# time_report NAME RECORDS REGEX COMMAND...: checks the output, and gives the best time of five.
time_report() {
	local name=$1 records=$2 regex=$3
	shift 3

	command time -f %M -o "$out/kib" "$@" | expect_lines "$records" "$regex"
	figure "${name}_memory" "$(< "$out/kib") / 1024"
	best_time "$name" 5 "$@"
}

bench_report() {
	local tracectl=$build/tools/tracectl/tracectl text='bytes=1099511627776$'
	local message='"q=[0-9]+ bytes=1099511627776"'

	guest files --smp 1 --mem 2G
	time_report report_1M 1000000 "$text" "$tracectl" report "$out/1M.tchan"
	time_report json_1M 1000000 "\"msg\":$message" "$tracectl" report "$out/1M.tchan" --json
	time_report export_1M 1000000 "\"name\":$message" "$tracectl" export "$out/1M.tchan"
	time_report report_10M 10000000 "$text" "$tracectl" report "$out/10M.tchan"
	time_report trace_cmd_1M 1000000 "$text" trace-cmd report "$out/1M.dat"
}

read_pages() {
	"$out/read_pages" < "$1"
}

finds_no_history() {
	! command time -qf %M -o "$out/kib" "$build/tools/tracectl/tracectl" report "$1" \
		2> "$out/error" &&
		grep -q 'has no history: tracechan was not loaded' "$out/error"
}

# This libkdumpfile cannot read a flattened dump, so the peer of that is the same dump unflattened.
bench_vmcore() {
	local name form

	"$VM/need" makedumpfile
	gcc -O2 -Wall -Werror -o "$out/read_pages" "$TOP/tests/bench/read_pages.c" -lkdumpfile
	guest vmcores --smp 1 --mem 4G --reboots
	for name in loaded unloaded; do
		makedumpfile -R "$out/$name.compressed" < "$out/$name.flattened" > /dev/null
		for form in elf compressed; do
			(($(read_pages "$out/$name.$form") >> 20 >= 4000)) || die "too small a dump"
			best_time "${name}_${form}_pages" 2 read_pages "$out/$name.$form"
		done
	done
	for form in elf compressed flattened; do
		time_report "loaded_$form" 1000000 ' bugs info io: record [0-9]+$' \
			"$build/tools/tracectl/tracectl" report "$out/loaded.$form"
		finds_no_history "$out/unloaded.$form" || die "$(< "$out/error")"
		best_time "unloaded_$form" 2 finds_no_history "$out/unloaded.$form"
		figure "unloaded_${form}_memory" "$(< "$out/kib") / 1024"
	done
	rm -f "$out"/{loaded,unloaded}.*
}
