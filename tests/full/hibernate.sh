#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Real hibernations on each kernel. hibernate/guest and hibernate/sleeper say what happens in the
# rounds, and leave a file for each thing that they see.
# shellcheck disable=SC2317,SC2016 # run_cases calls them, and jq has variables of its own

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

# ask FILE FILTER: about the array of its objects.
ask() {
	jq -rs "$2" "$out/$1" 2>&1
}

# said FILE: what the driver said there, apart from its ticks.
said() {
	ask "$1" 'map(select(.channel == "sleeper").msg // "" | capture("said (?<words>.*)").words) |
		join("|")'
}

is_whole() {
	is "$(ask "$1" '[.[] | select(.type == "damage" or (.msg and .file == null))] | length')" 0
}

# counts_exactly RUN: each record until the stream was stopped is there once, or counted as lost.
counts_exactly() {
	local numbers='map(select(.type == "log").msg | split(" ")[0] | tonumber)' delivered lost first

	[[ -f $out/$1.written ]] || return
	delivered=$(ask "$1.stream" "$numbers | length")
	first=$(ask "$1.stream" "$numbers | min")
	lost=$(ask "$1.stream" 'map(select(.type == "lost").count) | add // 0')
	is $((delivered + lost)) $(($(< "$out/$1.written") + 1 - first)) &&
		is "$(ask "$1.stream" "$numbers | unique | length")" "$delivered" &&
		is_whole "$1.stream"
}

# goes_on RUN: a new oops has its sites and its stack, and a panic is recovered after it.
goes_on() {
	has "$(ask "$1.oops" '.[] | select(.channel == "exceptions") | .stack[0]')" 'fault_null+' &&
		is_whole "$1.oops" && is_whole "$1.recovered" &&
		has "$(said "$1.recovered")" 'the end|last words' &&
		is "$(ask "$1.recovered" '.[0].ending')" panic
}

the_guest_comes_through() {
	local cmdline='memmap=120M$0x8000000 nokaslr reserve_mem=6M:4096:history'

	cmdline+=' hibernate=nocompress rodata=off quiet'
	quietly "$TC_CHECKOUT/tests/vm/boot" --kernel "$kernel" --out "$out" --reboots --mem 384M \
		--swap 272M --timeout 3000 --append "$cmdline" -- tests/full/hibernate/guest &&
		is "$(cat "$out"/*.result | sort -u)" 0
}

the_live_history_is_kept() {
	local round expected=''

	for round in "${rounds[@]}"; do
		expected+="|before $round|after $round"
		has "$(said "$round.live")" "hello$expected" && is_whole "$round.live" || return
	done
}

the_saved_runs_are_kept() {
	local round

	for round in "${rounds[@]}"; do
		has "$(cat "$out/$round.previous")" 'from the previous run' &&
			has "$(cat "$out/$round.kept")" 'last words of the-first-crash' &&
			is_whole "$round.previous" && is_whole "$round.kept" || return
	done
}

a_stream_goes_on_and_counts_exactly() {
	# Two at each snapshot, which the aborted round does not reach.
	counts_exactly small && is "$(ask small.list '.[0].refused')" $((2 * (${#rounds[@]} - 1))) &&
		has "$(said small.stream)" 'before aborted*after crash*the end'
}

the_wall_clock_is_right_afterwards() {
	local round wall

	for round in "${rounds[@]}"; do
		wall=$(ask "$round.live" '
			map(select(.msg // "" | endswith("said after '"$round"'")))[0].ts_ns as $ns |
			map(select(.wall_offset_ns and (.ts_ns // 0) <= $ns))[-1].wall_offset_ns + $ns |
			. / 1e9 | floor')
		((wall >= $(cat "$out/$round.date") && wall <= $(cat "$out/$round.date") + 2)) ||
			is "$wall" "$(cat "$out/$round.date")" || return
	done
}

the_loading_kernel_sees_no_crash() {
	local round

	for round in platform hybrid; do
		has "$(cat "$out/$round.loader.info")" 'ending: clean shutdown, to hibernate' &&
			is "$(ask "$round.loader.status" '.[0].unsaved')" 1 || return
	done
	is "$(ask zeros.status '.[0].unsaved')" 1
}

a_crash_after_the_snapshot_is_kept() {
	local file reports=''

	for file in "$out"/saved/*; do
		reports+=$(report "$file")
	done
	is "$(ask crash.status '.[0].unsaved')" 2 &&
		has "$reports" 'panic: tc_hibernate cannot power off*said too late'
}

the_recorder_goes_on() {
	goes_on small
}

without_a_copy_the_loss_is_told() {
	has "$(cat "$out/large.status")" 'lost the records of this run' &&
		has "$(cat "$out/large.status")" 'lost the records of a saved run' &&
		has "$(cat "$out/large.previous")" '"type":"damage"' &&
		is "$(said large.live)" 'after large' && counts_exactly large && goes_on large
}

a_panic_at_the_snapshot_is_recorded() {
	has "$(ask large.recovered '[.[] | select(.channel == "exceptions")][-1].msg')" \
		'tc_hibernate spoils the snapshot'
}

a_named_region_is_kept() {
	has "$(said named.live)" 'hello|before named|after named' && counts_exactly named &&
		goes_on named
}

cases=(the_guest_comes_through the_live_history_is_kept the_saved_runs_are_kept
       a_stream_goes_on_and_counts_exactly the_wall_clock_is_right_afterwards
       the_loading_kernel_sees_no_crash a_crash_after_the_snapshot_is_kept the_recorder_goes_on
       without_a_copy_the_loss_is_told a_panic_at_the_snapshot_is_recorded)
read -ra kernels <<< "${TC_HIBERNATE_KERNELS:-6.1 6.12}"

ktap_set_plan $((${#kernels[@]} * (${#cases[@]} + 1)))
for kernel in "${kernels[@]}"; do
	out=$TC_OUT/$kernel
	rounds=(aborted rehearsal platform hybrid noise zeros crash)
	[[ $kernel != 6.1 ]] || unset 'rounds[1]'
	for name in "${cases[@]}"; do
		ktap_test_result "$kernel: ${name//_/ }" "$name"
	done
	if [[ $kernel == 6.1 ]]; then
		ktap_test_skip "$kernel has no reserve_mem="
	else
		ktap_test_result "$kernel: a named region is kept" a_named_region_is_kept
	fi
done
ktap_finished
