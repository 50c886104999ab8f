#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The packages on a machine as people have it: UEFI with Secure Boot, shim, GRUB, an initramfs,
# systemd and kdump-tools. system/uefi/scenario says what happens in its seven boots.
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

guest=$TC_OUT/guest

# seen BOOT FILE
seen() {
	cat "$guest/$1/$2"
}

# query BOOT FILE FILTER
query() {
	jq -r "$3" "$guest/$1/$2"
}

# Writes a file for each of the tutorial's five blocks of commands.
split_tutorial() {
	local number page=Documentation/tutorial-resets.md

	mkdir "$1" || return
	for number in {1..5}; do
		tests/vm/guest/bin/tc-example "$page" "$number" > "$1/$number" || return
	done
	! tests/vm/guest/bin/tc-example "$page" 6
}

the_packages_and_the_manuals_dkms_driver_install() {
	manuals_driver "$public/hello" && split_tutorial "$public/tutorial" &&
		quietly "$TC_CHECKOUT/debian/make-packages" "$public/debs" &&
		quietly "$TC_CHECKOUT/tests/full/system/uefi/make-disk" "$TC_OUT/disk" \
			"$public"/{debs,hello,tutorial}
}

the_system_boots_seven_times() {
	quietly "$TC_CHECKOUT/tests/vm/boot" --kernel 6.1 --no-build --reboots --timeout 3600 \
		--mem 2G --out "$guest" --uefi "$TC_OUT/disk" -- scenario && rm "$TC_OUT/disk"
}

secure_boot_is_on_and_no_unit_fails() {
	local boot

	for boot in {1..7}; do
		has "$(seen "$boot" kernel.log)" 'Secure boot enabled' &&
			has "$(seen "$boot" lockdown)" '\[integrity\]' &&
			is "$(seen "$boot" failed-units)" '' || return
	done
}

a_failed_apply_changes_nothing() {
	has "$(seen 1 broken)" 'update-grub failed*nothing has been changed*exit 1' &&
		is "$(seen 1 etc-after-failure)" 'exit 0'
}

apply_says_what_it_will_do_and_warns_of_panic_0() {
	has "$(seen 1 tutorial-1)" \
		'write*zz-tracechan.cfg*run*update-grub*Generating grub*Done*panic=0' &&
		has "$(seen 1 status-after)" 'persistence: off: this boot lacks the parameters'
}

the_module_records_from_the_initramfs_on() {
	local log

	log=$(seen 2 kernel.log)
	has "$log" 'Run /init*tracechan: recording in 16384K of reserved RAM*virtio_blk*EXT4-fs' &&
		is "$(grep -c 'verification failed' <<< "$log")" 0 &&
		is "$(query 2 dump.json 'select(.channel == "hello").msg // empty')" 'up with 2 CPUs' &&
		has "$(seen 2 iomem)" '100000000-100ffffff : tracechan'
}

# The driver's one record, from the initramfs, has the stack that the settings ask for.
the_settings_come_before_the_driver() {
	is "$(query 2 list.json 'select(.name == "hello") | "\(.level) \(.size) \(.persistent)"')" \
		'debug 131072 true' &&
		has "$(query 2 dump.json "select(.msg and .channel == \"hello\" and
			.ts_ns < $(mounted 2) * 1e9).stack")" hello_init
}

# mounted BOOT: when the root file system was mounted.
mounted() {
	seen "$1" kernel.log | sed -n 's/^\[ *\([0-9.]*\)\] EXT4-fs .*: mounted.*/\1/p' | head -n 1
}

setup_then_keeps_its_range() {
	has "$(seen 2 cmdline)" "$(query 2 setup.json 'select(.reserved).command_line // "none"')"
}

a_panic_leaves_a_vmcore_and_our_file() {
	is "$(seen 2 kdump-loaded)" 1 && is "$(seen 2 kdump-initramfs | grep -c tracectl)" 0 &&
		has "$(seen 3 vmcore-unpacked)" 'makedumpfile Completed*exit 0' &&
		has "$(seen 3 vmcore.log)" 'Kernel panic - not syncing: sysrq triggered crash' &&
		is "$(cd "$guest/3/saved" && echo *)" crash.1 &&
		has "$(report "$guest/3/saved/crash.1")" \
			'panic: sysrq triggered crash*hello info power: up with*before the panic'
}

a_reset_leaves_our_file() {
	is "$(cd "$guest/4/saved" && echo *)" 'crash.1 crash.2' &&
		has "$(report "$guest/4/saved/crash.2")" 'unexplained reset*before the reset'
}

status_says_active_only_on_evidence() {
	has "$(seen 1 status.txt)" 'persistence: off, so a reboot loses' &&
		has "$(seen 2 status.txt)" 'persistence: unproven, in 16' &&
		has "$(seen 3 status.txt)" 'persistence: active, in 16*survived the last reboot' &&
		is "$(query 4 status.json '"\(.survival) \(.firmware_wipes) \(.panic_hangs)"')" \
			'whole false false'
}

status_names_what_would_lose_the_next_crash() {
	has "$(seen 4 status-without-kdump)" 'persistence: at risk*risk: with panic=0' &&
		has "$(seen 4 status-without-variables)" 'persistence: at risk*risk: it is unknown' &&
		has "$(seen 4 status-with-wipe)" 'persistence: at risk*has been asked to wipe RAM at' &&
		has "$(seen 4 status-without-wipe)" 'persistence: active'
}

lockdown_trusts_only_the_real_command_line() {
	has "$(seen 4 status-with-a-copy)" 'persistence: off: *under lockdown, memmap='
}

a_reloaded_module_gets_the_settings_again() {
	has "$(seen 4 status-with-a-copy)" 'pending: channel hello; level debug'
}

an_entry_without_the_reservation_loads_the_driver() {
	is "$(seen 5 cmdline | grep -c memmap)" 0 &&
		is "$(query 5 dump.json 'select(.channel == "hello").msg // empty')" 'up with 2 CPUs' &&
		has "$(seen 5 status.txt)" 'persistence: off: refusing 16384K at 0x100000000: it is System RAM'
}

undo_leaves_etc_as_it_was() {
	is "$(seen 5 etc-after-undo)" 'exit 0' && has "$(seen 5 undo-again)" 'do nothing' &&
		is "$(seen 6 cmdline | grep -c -e memmap -e tracechan)" 0 &&
		is "$(seen 6 initramfs | grep -c -e tracectl -e init-top/tracechan)" 0
}

the_tutorial_explains_a_crash() {
	has "$(seen 2 tutorial-2)" 'persistence: unproven' &&
		has "$(seen 4 tutorial-3)" 'crash.2*cause reset*Cause: *panic: sysrq triggered crash' &&
		has "$(seen 6 tutorial-4)" 'kernel.softlockup_panic = 1' &&
		has "$(seen 7 tutorial-5)" 'Cause: *panic: sysrq triggered crash'
}

our_file_lies_beside_each_vmcore() {
	local files=("$guest"/7/beside/*)

	has "$(seen 7 crash-files | xargs)" ': crash.*.tchan dmesg.* dump.*: crash.*.tchan dmesg.* dump.' &&
		is ${#files[@]} 2 && has "$(report "${files[0]}")" 'before the panic' &&
		has "$(report "${files[1]}")" 'sched_switch*before the second panic'
}

run_cases the_packages_and_the_manuals_dkms_driver_install the_system_boots_seven_times \
	secure_boot_is_on_and_no_unit_fails a_failed_apply_changes_nothing \
	apply_says_what_it_will_do_and_warns_of_panic_0 the_module_records_from_the_initramfs_on \
	the_settings_come_before_the_driver setup_then_keeps_its_range \
	a_panic_leaves_a_vmcore_and_our_file a_reset_leaves_our_file \
	status_says_active_only_on_evidence status_names_what_would_lose_the_next_crash \
	lockdown_trusts_only_the_real_command_line a_reloaded_module_gets_the_settings_again \
	an_entry_without_the_reservation_loads_the_driver undo_leaves_etc_as_it_was \
	the_tutorial_explains_a_crash our_file_lies_beside_each_vmcore
