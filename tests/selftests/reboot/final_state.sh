#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A panic leaves the stack of each CPU and each blocked task, and goes on to its kdump or its
# reboot however broken the kernel is. A boot that does not end fails the test by its timeout.
#
# vm: --smp 4 --append "memmap=9M$0x8000000 tracechan.mem_address=0x8000000 tracechan.mem_size=9M crashkernel=256M"
# part: sources
# quick-kernel: none
# shellcheck shell=dash

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/hangs.sh
. "${0%/*}/lib/hangs.sh"

SPINNER='.comm == "without_irqs" and .on_cpu and .cpu == 1 and top == "stuck_without_irqs"'
BLOCKED='.comm == "blocked" and .state == "D" and top == "stuck_blocked" and .blocked_ns > 0'
CRASHED='.crashed and .on_cpu and .cpu == 0 and stack("run_panic")'

prepare() {
	must tracectl clear --kept
	must modprobe tc_hang
	stay_on_cpu_0
	hang block "$1"
}

# crash HOW: from here on no process is started, since that might wait for a stuck CPU.
crash() {
	hang spin without_irqs 1
	hang panic "$1"
	still_here
}

# ended_with MESSAGE: also reads the previous run's threads into $json.
ended_with() {
	json=$(tracectl threads --previous --json) || complain "tracectl threads --previous failed"
	has "$json" ".type == \"run\" and (.message | startswith(\"$1\"))"
	has "$json" "$SPINNER"
}

in_kdump_kernel() {
	check [ -e /proc/vmcore ]
}

plan 7
must modprobe tracechan
case $TC_BOOT in
1)
	prepare 5
	hang fill
	tc-expect 'tc_hang panics'
	taskset 8 sh -c ': > /tmp/spinning; while :; do :; done' &
	until [ -e /tmp/spinning ]; do sleep 1; done
	hang spin in_nmi 2
	crash corrupt
	;;
2)
	ended_with 'tc_hang panics'
	has "$json" "$CRASHED"
	has "$json" '.comm == "in_nmi" and .cpu == 2 and .stack_error == "its CPU did not answer"'
	has "$json" '.cpu == 3 and .on_cpu and (.stack_error == "it was in user space" or top)'
	has "$json" "$BLOCKED"
	has "$json" '.comm == "blocked" and .stack_error == "it could not be read"'
	has "$json" '.type == "snapshot" and .final and .cpus == 4 and .silent_cpus == [2] and
		.blocked >= 4 and (.complete | not)'
	verdict "a panic with a full table of stacks, a deaf CPU and corrupt tasks"

	text=$(tracectl threads --previous)
	has_line "$text" '# snapshot at the end: 4 CPUs and * blocked tasks'
	has_line "$text" '# CPU 2 did not answer'
	has_line "$text" "# some of the kernel's tasks were corrupt, and are missing"
	matches "$text" "*${NL}without_irqs-*: R (running) on CPU 1$NL    at stuck_without_irqs+0x*"
	has_line "$text" '# modules:* tc_hang(O*'
	check tracectl dump --previous -o "$TC_OUT/image"
	check [ "$(tracectl threads --kept)" = "$text" ]
	check [ "$(tracectl threads "$TC_OUT/image")" = "$text" ]
	verdict "--previous, --kept and a file show that as text"

	prepare 700
	tc-expect 'tc_hang panics'
	echo Y > /sys/module/kernel/parameters/crash_kexec_post_notifiers
	crash
	;;
3)
	ended_with 'tc_hang panics'
	has "$json" "$BLOCKED"
	has "$json" '.comm == "swapper/2" and .on_cpu and stack("do_idle")'
	has "$json" '.type == "snapshot" and .left_out > 0 and .blocked + .left_out >= 700 and
		.blocked + .left_out < 710 and .silent_cpus == [] and (.complete | not)'
	has_line "$(tracectl threads --previous)" '# left out for lack of room: * more'
	verdict "with crash_kexec_post_notifiers, and more blocked tasks than there is room for"

	prepare 1
	tc-expect 'tc_hang panics' 'unable to handle page fault' 'tc_hang panics'
	crash fault
	;;
4)
	ended_with 'tc_hang panics'
	has "$json" '.type == "snapshot" and .cpus == 4 and (.complete | not)'
	has_line "$(tracectl threads --previous)" '# the snapshot was not finished, *'
	verdict "a fault in the snapshot does not keep the machine from its reboot"

	prepare 1
	must tc-kexec -p
	tc-expect 'tc_hang panics'
	crash nmi
	;;
5)
	in_kdump_kernel
	ended_with 'tc_hang panics in an NMI'
	has "$json" "$CRASHED and stack(\"nmi_panic\")"
	has "$json" "$BLOCKED"
	has "$json" '.type == "snapshot" and .cpus == 4 and .complete'
	verdict "a panic in an NMI, under kdump"
	busybox reboot -f
	;;
6)
	prepare 1
	must tc-kexec -p
	tc-expect 'tc_hang panics' 'unable to handle page fault' 'tc_hang panics'
	crash fault
	;;
7)
	in_kdump_kernel
	ended_with 'tc_hang panics'
	has "$json" '.type == "snapshot" and .cpus == 4 and (.complete | not)'
	verdict "a fault in the snapshot does not keep the machine from its kdump"
	busybox reboot -f
	;;
8)
	prepare 1
	must tc-kexec -p
	echo 1 > /proc/sys/kernel/panic_on_oops
	tc-expect 'NULL pointer dereference'
	crash oops
	;;
9)
	in_kdump_kernel
	ended_with 'BUG: kernel NULL pointer'
	has "$json" "$CRASHED"
	has "$json" "$BLOCKED"
	verdict "an oops that starts kdump without a panic"
	ktap_finished
esac
still_here
