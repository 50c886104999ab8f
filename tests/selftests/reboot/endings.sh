#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every way in which a run can end. Each boot reads what the last one left, without
# the driver, and then ends in the next way.
#
# vm: --append "memmap=4M$0x10000000 crashkernel=256M"
# quick-kernel: 6.12
# shellcheck shell=dash disable=SC2317 # the last lines call boot_N

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

NULL_OOPS='BUG: kernel NULL pointer dereference, address: 0000000000000000'

load_recorder() {
	must modprobe tracechan mem_address=0x10000000 mem_size=4M
}

# previous_run ENDING JSON-ENDING: how it ended, and that it was the last boot.
previous_run() {
	local release boot_id info

	read -r release boot_id < "$TC_OUT/identity.$((TC_BOOT - 1))"
	info=$(cat "$DEBUGFS/previous/info")
	ended previous "$1"
	has_line "$info" "kernel: $release x86_64"
	has_line "$info" "boot id: $boot_id"
	for member in '"type":"run"' "\"ending\":\"$2\"" "\"kernel\":\"$release\"" \
		      "\"boot_id\":\"$boot_id\""; do
		matches "${json%%"$NL"*}" "{*$member*}"
	done
}

# exception MESSAGE FRAME CALLER: a record of "exceptions" has both in its stack.
exception() {
	has_line "$json" "*\"channel\":\"exceptions\",*\"msg\":\"$1\",*\"stack\":\[*$2+0x*$3+0x*"
	matches "$log" "* exceptions err *: $1$NL*    at $2+0x*/0x*$NL*    at $3+0x*"
}

no_exception() {
	case $json in
	*'"channel":"exceptions"'*)	complain "a hook ran: $json"
	esac
}

first_crash_is_kept() {
	ended kept "panic: Fatal exception, after an oops: $NULL_OOPS"
	recovered kept null-task run_null
}

boot_1() {
	check [ ! -e "$DEBUGFS/previous" ]
	check [ ! -e "$DEBUGFS/kept" ]
	verdict "no log after power-on"

	echo 1 > /proc/sys/kernel/panic_on_oops
	tc-expect 'NULL pointer'
	drive null null-task
}

boot_2() {
	recovered previous null-task run_null
	previous_run "panic: Fatal exception, after an oops: $NULL_OOPS" panic
	exception "oops: $NULL_OOPS" run_null vfs_write
	has_line "$log" '    at run_null+0x*/0x* \[tc_crash\]'
	verdict "NULL dereference with panic_on_oops"

	tc-expect 'gave up on irq-task'
	drive irq_panic irq-task
}

boot_3() {
	recovered previous irq-task 'panic_in_irq*'
	previous_run 'panic: tc_crash gave up on irq-task' panic
	has_line "$json" '*"msg":"last words of irq-task*"context":"hardirq"*'
	exception 'panic: tc_crash gave up on irq-task' 'panic_in_irq*' 'run_irq_panic'
	verdict "panic() in an interrupt"

	drive hang hang-task
}

boot_4() {
	recovered previous hang-task run_hang
	previous_run 'unexplained reset' reset
	no_exception
	verdict "reset during a hang with interrupts off"

	first_crash_is_kept
	verdict "after three crashes the first is kept"

	for _ in 1 2; do
		must rmmod tracechan
		load_recorder
	done
	first_crash_is_kept
	recovered previous hang-task run_hang
	previous_run 'unexplained reset' reset
	verdict "reloading the recorder loses neither crash"

	drive triple_fault triple-task
}

boot_5() {
	recovered previous triple-task run_triple_fault
	previous_run 'unexplained reset' reset
	no_exception
	verdict "triple fault"

	tc-expect 'NULL pointer' 'sysrq triggered crash'
	echo freeze > /sys/kernel/tracechan/on_oops
	drive null oops-task 2> /dev/null
	must grep -qx 1 /sys/kernel/tracechan/frozen
	echo c > /proc/sysrq-trigger
}

boot_6() {
	recovered previous oops-task run_null
	previous_run 'panic: sysrq triggered crash' panic
	has_line "$(cat "$DEBUGFS/previous/info")" 'frozen by: oops'
	exception "oops: $NULL_OOPS" run_null vfs_write
	exception 'panic: sysrq triggered crash' sysrq_handle_crash write_sysrq_trigger
	verdict "panic after an oops has frozen the recorder"

	drive words reboot-task
	busybox reboot -f
}

boot_7() {
	recovered previous reboot-task run_words
	previous_run 'clean shutdown' shutdown
	first_crash_is_kept
	verdict "a clean reboot is no crash, and leaves the kept one"

	check tracectl clear --kept
	check [ ! -e "$DEBUGFS/kept" ]
	recovered previous reboot-task run_words
	verdict "clear --kept"

	must tc-kexec -l
	drive words kexec-task
	kexec -e
}

# From here on, kernels are at random addresses.
boot_8() {
	recovered previous kexec-task run_words
	previous_run 'clean shutdown' shutdown
	verdict "kexec"

	check [ ! -e "$DEBUGFS/kept" ]
	verdict "what was cleared stays cleared"

	case $TC_KERNEL in
	6.12)	must tc-kexec -p 6.1 ;;
	*)	must tc-kexec -p 6.12 ;;
	esac
	tc-expect 'gave up on kdump-task'
	drive panic kdump-task
}

boot_9() {
	check [ -e /proc/vmcore ]
	check [ "$(cut -d' ' -f1 "$TC_OUT/identity.8")" != "$(uname -r)" ]
	recovered previous kdump-task 'run_panic*'
	previous_run 'panic: tc_crash gave up on kdump-task' panic
	exception 'panic: tc_crash gave up on kdump-task' 'run_panic*' vfs_write
	ended kept 'panic: tc_crash gave up on kdump-task'
	check tracectl dump --previous -o "$TC_OUT/kdump-task.image"
	verdict "kdump, read by a capture kernel of another version"
	ktap_finished
}

plan 13
read -r release < /proc/sys/kernel/osrelease
read -r boot_id < /proc/sys/kernel/random/boot_id
echo "$release $boot_id" > "$TC_OUT/identity.$TC_BOOT"
load_recorder
"boot_$TC_BOOT"
still_here
