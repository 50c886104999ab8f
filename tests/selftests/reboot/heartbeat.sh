#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The heartbeat, which also writes the caches back, goes on while the machine is idle, and while
# the CPU that ran it is locked up. "last seen" shows when it last ran.
#
# vm: --mem 256M --append "memmap=2M$0x8000000"
# vm: --append "quiet rodata=off nosoftlockup"
# quick-kernel: 6.1

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

RESET_S=6

# Nothing is logged from here on, and the reset comes no sooner than it is asked for.
begin_silence() {
	read -r now _ < /proc/uptime
	echo "${now%.*}" > "$TC_OUT/silence"
	tc-reset-after $((RESET_S * 1000))
}

outlasted_silence() {
	read -r began < "$TC_OUT/silence"
	seen=$(sed -n 's/^last seen: .* at \([0-9]*\)\..*/\1/p' $DEBUGFS/previous/info)
	check [ "${seen:-0}" -ge $((began + RESET_S - 2)) ]
	verdict "$1"
}

plan 2
# The heartbeat starts on the CPU that loads the module.
must taskset -c 1 insmod /lib/modules/*/extra/tracechan.ko mem_address=0x8000000 mem_size=2M

case $TC_BOOT in
1)
	begin_silence
	sleep 60
	;;
2)
	outlasted_silence "an idle machine is last seen at its reset"
	must insmod /lib/modules/*/extra/tc_crash.ko
	must taskset -pc 0 $$ > /dev/null
	begin_silence
	taskset -c 1 sh -c 'echo hang stuck > /sys/kernel/debug/tc_crash/command' &
	while :; do :; done
	;;
3)
	outlasted_silence "so is one on which a CPU has locked up"
	ktap_finished
esac
still_here
