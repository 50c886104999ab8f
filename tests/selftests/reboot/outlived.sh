#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Incidents that the machine outlives, and endings that run no panic's hooks.
#
# vm: --mem 256M --append "memmap=9M$0x8000000 tracechan.mem_address=0x8000000 tracechan.mem_size=9M"
# kernels: 6.1 kasan
# shellcheck shell=dash disable=SC2317 # the last lines call boot_N

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

NULL_OOPS='BUG: kernel NULL pointer dereference, address: 0000000000000000'
WARNS=${TC_WARNS:-400}

# command_to MODULE TEXT
command_to() {
	must modprobe "$1"
	echo "$2" > "/sys/kernel/debug/$1/command" || complain "$1 refused '$2'"
}

# number KEY JSON: the value of the last such key.
number() {
	local rest=${2##*\""$1"\":}

	echo "${rest%%[,\}]*}"
}

boot_1() {
	drive words lead-up-task
	tc-expect 'NULL pointer'
	command_to tc_fault null
	must grep -qx 0 /sys/kernel/tracechan/frozen

	# The console would take minutes over them. The next boot counts them instead.
	echo 1 > /proc/sys/kernel/printk
	command_to tc_fault "storm $WARNS"
	echo 7 > /proc/sys/kernel/printk
	command_to tc_flood start
	for _ in $(seq 300); do
		echo words filler > /sys/kernel/debug/tc_crash/command
	done
	command_to tc_flood stop
	drive hang last-task
}

boot_2() {
	local oops="*exceptions err oops: oops: $NULL_OOPS$NL    at fault_null+0x*"

	ended kept "oops: $NULL_OOPS"
	recovered kept lead-up-task run_words
	matches "$log" "$oops"
	verdict "an oops is kept with its reason, stack and lead-up, through all that followed"

	ended previous 'unexplained reset'
	has_line "$(cat "$DEBUGFS/previous/info")" "survived an oops: $NULL_OOPS"
	log=$(tracectl dump --previous crash exceptions)
	has_line "$log" "* last-task-* crash err last: $(last_words last-task run_hang)"
	has_line "$log" "*WARNING at *: storm $((WARNS - 1))"
	matches "$log" "$oops"
	matches "$(tracectl save /tmp/saved)" \
		"saved */crash.1: *, oops: *; cause oops*${NL}saved *unexplained reset; cause reset, *"
	verdict "the ending is the reset, with its own last records"

	drive words freeze-task
	command_to tc_fault freeze
	busybox reboot -f
}

boot_3() {
	busybox reboot -f
}

boot_4() {
	ended kept 'frozen by a driver'
	recovered kept freeze-task run_words
	matches "$(tracectl save /tmp/saved)" 'saved */crash.1: * UTC, frozen by a driver; cause *'
	verdict "a driver's freeze is kept over two clean reboots, and saved"

	drive words sysrq-task
	echo b > /proc/sysrq-trigger
}

boot_5() {
	ended previous 'emergency restart'
	recovered previous sysrq-task run_words
	matches "$log" "*err shutdown: emergency restart$NL*    at write_sysrq_trigger+0x*"
	verdict "SysRq-b is an emergency restart, with its stack"

	check tracectl mark asleep
	for clock in wall dmesg; do
		tracectl dump messages --time "$clock" > "$TC_OUT/$clock"
	done
	# The host's files do not come back after a suspend, so the next boot does the reading.
	tc-reset-after 8000
	echo 2 > /sys/module/suspend/parameters/pm_test_delay
	echo core > /sys/power/pm_test
	echo mem > /sys/power/state
	while :; do :; done
}

boot_6() {
	check grep -q 'PM: suspend exit' "$TC_OUT/console.log"
	for clock in wall dmesg; do
		check [ "$(tracectl dump --previous messages --time "$clock" | grep asleep)" = \
			"$(cat "$TC_OUT/$clock")" ]
	done
	verdict "a suspend moves no earlier record"

	must modprobe tc_crash
	echo 0 > /sys/devices/system/cpu/cpu1/online
	tc-reset-after 6000
	drive late_hang late-task
}

boot_7() {
	recovered previous late-task 'run_*hang'
	check [ "$(number end_ns "$json")" -ge "$(number ts_ns "$json")" ]
	verdict "after a lockup, a run was last seen no earlier than its last record"
	ktap_finished
}

plan 6
must modprobe tracechan
"boot_$TC_BOOT"
still_here
