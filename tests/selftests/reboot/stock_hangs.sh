#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# With nothing set but reserved RAM, and with stock modules only, a soft lockup and a hung task are
# read after a hard reset. The kernel's own timeouts are shortened, to save minutes.
#
# vm: --smp 2 --append "memmap=16M$0x30000000 tracechan.mem_address=0x30000000 tracechan.mem_size=16M"
# part: sources
# quick-kernel: none
# shellcheck shell=dash

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/hangs.sh
. "${0%/*}/lib/hangs.sh"
# shellcheck source=lib/stock.sh
. "${0%/*}/lib/stock.sh"

read_previous() {
	ended previous 'unexplained reset'
	json=$(tracectl dump --previous --json) || complain "tracectl dump --previous failed"
	text=$(tracectl dump --previous)
	has "$json" ".type == \"run\" and .command_line == \"$(cat /proc/cmdline)\""
	# Among the modules are some that were loaded before the recorder.
	has "$json" '.type == "run" and any(.modules[]; .name == "overlay" and .build_id)'
}

has_soft_lockup() {
	has "$json" '.name == "soft lockup" and .groups == ["lockup"] and .fields.cpu == 1 and
		.about.comm == "kpktgend_1" and .fields.stuck >= 6e9 and
		stack("pktgen_thread_worker") and (stack("watchdog_timer_fn") | not)'
	has "$json" '.channel == "kmsg" and (.msg | test("soft lockup - CPU#1 stuck.*kpktgend_1"))'
	has "$json" '.type == "run" and (.taint_flags | contains("L"))'
}

# A real-time kernel can preempt the burst, which then holds up nothing but RCU.
has_stall() {
	has "$json" '.name == "RCU stall" and .about.comm == "kpktgend_1" and
		stack("pktgen_thread_worker")'
	has "$json" '.channel == "kmsg" and (.msg | test("rcu_preempt .*detected stall"))'
}

plan 2
must modprobe tracechan
case $TC_BOOT in
1)
	stay_on_cpu_0
	must prepare_burst
	echo 3 > /proc/sys/kernel/watchdog_thresh
	tolerate 'soft lockup' 'rcu_.* stall'
	start_burst
	reset_after '*</TASK>*'
	;;
2)
	read_previous
	if [ -e /sys/kernel/realtime ]; then
		has_stall
	else
		has_soft_lockup
	fi
	has "$json" '.type == "run" and any(.modules[]; .name == "pktgen")'
	has_line "$text" '    at pktgen_thread_worker+0x* \[pktgen\]*'
	verdict "a soft lockup is read after a reset"

	must freeze_file_system
	echo 2 > /proc/sys/kernel/hung_task_timeout_secs
	tolerate 'task .* blocked'
	mkdir /mnt/new &
	reset_after '*</TASK>*'
	;;
3)
	read_previous
	has "$json" '.name == "hung task" and .groups == ["hung"] and .about.comm == "mkdir" and
		stack("mnt_want_write") and (stack("watchdog") | not)'
	has "$json" '.channel == "kmsg" and (.msg | test("task mkdir:[0-9]+ blocked for more than"))'
	has_line "$text" '    at mnt_want_write+0x*'
	verdict "a hung task is read after a reset"
	ktap_finished
esac
still_here
