#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Real dumps by kdump-tools, makedumpfile and QEMU. vmcore/guest says what is in them.
# shellcheck disable=SC2317 # ktap_test_result calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

vm=$TC_CHECKOUT/tests/vm

# Installing kdump-tools would change this machine's boot files, so it is only unpacked.
unpack_kdump_tools() {
	bash -c '. "$0" && cached "$CACHE/kdump-tools" unpack kdump-tools' "$vm/lib.sh"
}

the_guest_comes_through() {
	# shellcheck disable=SC2016 # the kernel's syntax
	quietly "$vm/boot" --kernel "$kernel" --out "$out" --reboots --timeout 1800 --mem 768M \
		--append 'crashkernel=256M memmap=16M$0x8000000' -- \
		tests/full/vmcore/guest "$kdump_tools"
}

is_the_200_records() {
	quietly diff - <(seq -f 'record %g' 200)
}

# Of the JSON on stdin. An earlier load and an earlier boot have logged "stale".
is_all_and_only_this_run() {
	jq -r 'if .type == "damage" then "damage" else
		select(.channel == "bugs").msg // "" | select(test("^(record|stale) ")) end' |
		is_the_200_records
}

has_all_records() {
	local file

	(($#)) || return
	for file; do
		tracectl report "$file" --json 2>&1 | is_all_and_only_this_run || return
	done
}

# verdict FILE
verdict() {
	tracectl explain "$1" --json | head -n 1 | jq -r '"\(.cause) \(.function)"'
}

# refuses FILE PATTERN
refuses() {
	local said status=0

	said=$(tracectl report "$1" 2>&1) || status=$?
	is "$status" 1 && has "$said" "$2"
}

the_default_of_kdump_tools_has_all_records() {
	is "$(head -c 12 "$out"/crash/*/dump.*)" makedumpfile &&
		has_all_records "$out"/crash/*/dump.* &&
		is "$(verdict "$out"/crash/*/dump.*)" 'oops queue_depth'
}

so_have_the_other_forms() {
	is_all_and_only_this_run < "$out/proc.json" && has_all_records "$out/crash.zlib" &&
		tracectl report "$out/crash.elf" bugs | grep -o 'record [0-9]*$' | is_the_200_records
}

our_file_lies_beside_the_vmcore() {
	local kind

	for kind in crash in-reserved; do
		has_all_records "$out/$kind"/*/crash.*.tchan &&
			is "$(verdict "$out/$kind"/*/crash.*.tchan)" 'oops queue_depth' || return
	done
	quietly diff <(tracectl report "$out"/crash/*/dump.*) \
		<(tracectl report "$out"/crash/*/crash.*.tchan)
}

a_hung_guest_has_all_records() {
	has_all_records "$out"/hung.{elf,zlib} && has "$(verdict "$out/hung.elf")" 'deadlock ?_then_' &&
		has "$(tracectl report "$out/hung.elf" --json | head -n 1)" '"ending":"dump"'
}

every_command_takes_a_vmcore() {
	local command

	tracectl report "$out/hung.zlib" -o "$out/hung.tchan" || return
	for command in report stats export locks sleeps threads explain; do
		quietly tracectl "$command" "$out/hung.zlib" &&
			quietly diff <(tracectl "$command" "$out/hung.zlib" 2> /dev/null) \
				<(tracectl "$command" "$out/hung.tchan" 2> /dev/null) || return
	done
}

a_pipe_will_do() {
	# shellcheck disable=SC2002 # it has to be a pipe
	cat "$out/hung.zlib" | has_all_records -
}

the_image_is_that_of_reserved_ram() {
	quietly diff <(tracectl report "$out/reserved.elf" --json | grep -v '"type":"run"') \
		<(tracectl report "$out/reserved.tchan" --json | grep -v '"type":"run"') &&
		has_all_records "$out/reserved.elf"
}

reserved_ram_that_kdump_leaves_out_is_named() {
	local said status=0

	said=$(tracectl report "$out"/in-reserved/*/dump.* 2>&1) || status=$?
	is "$status" 3 && has "$said" 'the history was in reserved RAM'
}

an_earlier_boot_is_not_taken_for_this_one() {
	refuses "$out/unloaded.zlib" 'tracechan was not loaded, and had been only in an earlier boot'
}

# Whatever is left of the history is read, and otherwise it fails. Either way it says why.
a_cut_is_named() {
	local file size percent said

	for file in "$out"/{hung.elf,hung.zlib,crash.zlib} "$out"/crash/*/dump.*; do
		size=$(stat -c %s "$file")
		for percent in 0 5 50 99; do
			head -c $((size * percent / 100 + 100)) "$file" > "$out/cut"
			said=$(tracectl report "$out/cut" --json 2>&1 > "$out/cut.json") ||
				is $? 1 || return
			has "$said in $file at $percent%" 'cut off' &&
				is "$(grep -c '"msg":"stale' "$out/cut.json")" 0 || return
		done
	done
}

a_wrong_file_is_named() {
	printf 'QEVM\0\0\0\3%040d' 0 > "$out/saved-state"
	refuses "$out/saved-state" 'saved state of a guest*virsh dump --memory-only' &&
		refuses kmod/tracechan.ko 'a program, a kernel or a module'
}

cases=(the_guest_comes_through the_default_of_kdump_tools_has_all_records so_have_the_other_forms
       our_file_lies_beside_the_vmcore a_hung_guest_has_all_records every_command_takes_a_vmcore
       a_pipe_will_do the_image_is_that_of_reserved_ram reserved_ram_that_kdump_leaves_out_is_named
       an_earlier_boot_is_not_taken_for_this_one a_cut_is_named a_wrong_file_is_named)
read -ra kernels <<< "${TC_VMCORE_KERNELS:-6.1 6.12}"

"$vm/need" makedumpfile && kdump_tools=$(unpack_kdump_tools) || exit
ktap_set_plan $((${#kernels[@]} * ${#cases[@]}))
for kernel in "${kernels[@]}"; do
	out=$TC_OUT/$kernel
	for name in "${cases[@]}"; do
		ktap_test_result "$kernel: ${name//_/ }" "$name"
	done
	((KTAP_CNT_FAIL)) || rm -f "$out"/{*.elf,cut}
done
ktap_finished
