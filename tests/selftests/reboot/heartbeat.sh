#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The heartbeat, which also writes the caches back, goes on while the machine is idle, and while
# the CPU that ran it is locked up. "last seen" shows when it last ran.
#
# vm: --mem 256M --append "memmap=2M$0x8000000"
# vm: --append "quiet rodata=off nosoftlockup"
# kernels: 6.1 6.12 newest
# quick-kernel: 6.1

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

SILENCE_S=6
RESET_PORT=$((0xcf9))

# Sets $now. Neither this nor a reset starts a process, which might wait for a stuck CPU.
look_at_clock() {
	read -r now _ < /proc/uptime
	now=${now%.*}
}

# Notes when the reset is to come.
plan_reset() {
	exec 4> /dev/port
	must dd bs=1 seek=$RESET_PORT count=0 conv=notrunc status=none >&4
	look_at_clock
	end=$((now + SILENCE_S))
	echo $end > "$TC_OUT/end"
}

# Through the chipset, so that no hook runs.
reset() {
	printf '\006' >&4
}

seen_until_reset() {
	read -r end < "$TC_OUT/end"
	seen=$(sed -n 's/^last seen: .* at \([0-9]*\)\..*/\1/p' $DEBUGFS/previous/info)
	check [ "${seen:-0}" -ge $((end - 2)) ]
	verdict "$1"
}

plan 2
must taskset -pc 0 $$ > /dev/null
# The heartbeat starts on the CPU that loads the module.
must taskset -c 1 insmod /lib/modules/*/extra/tracechan.ko mem_address=0x8000000 mem_size=2M

case $TC_BOOT in
1)
	plan_reset
	sleep $SILENCE_S
	reset
	;;
2)
	seen_until_reset "an idle machine is last seen at its reset"
	must insmod /lib/modules/*/extra/tc_crash.ko
	must mkfifo /run/ready /run/go
	taskset -c 1 sh -c 'exec 3> /sys/kernel/debug/tc_crash/command
		echo > /run/ready; read -r _ < /run/go; echo hang stuck >&3' &
	read -r _ < /run/ready
	plan_reset
	echo > /run/go
	while [ "$now" -lt $end ]; do
		look_at_clock
	done
	reset
	;;
3)
	seen_until_reset "so is one on which a CPU has locked up"
	ktap_finished
esac
sleep 60
still_here
