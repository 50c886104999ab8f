#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Without reserved RAM, a panic or a fatal oops prints the last records to the kernel log.
#
# vm: --append crashkernel=256M

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

PSTORE_BYTES=10240
MAX_RECORDS=24

# panic_with COUNT NAME: as task NAME, after that many channels have chattered.
panic_with() {
	must modprobe tc_crash
	echo "chatter $1" > /sys/kernel/debug/tc_crash/command || still_here
	tc-expect "gave up on $2"
	drive panic "$2"
	still_here
}

# Sets $tail to the last boot's log from its panic on, and checks that pstore would hold it.
read_panic() {
	tail=$(sed -n "/Kernel panic - .* $1/,/Linux version/{ /Linux version/q; s/\r//; p; }" \
		"$TC_OUT/console.log")
	ktap_print_msg "${#tail} bytes from the panic message on"
	matches "${tail%%"$NL"*}" "*Kernel panic - not syncing: tc_crash gave up on $1"
	check [ ${#tail} -le $PSTORE_BYTES ]
	check [ "$(echo "$tail" | grep -c 'tracechan: \[')" -le $MAX_RECORDS ]
	has_line "$tail" "*tracechan: * $1-[1-9]* crash err last: last words of $1: -5 0x0bad *"
	has_line "$tail" "*tracechan: end of records; the panic was: tc_crash gave up on $1"
}

plan 3
case $TC_BOOT in
1)
	panic_with 2 few
	;;
2)
	read_panic few
	for channel in chatty00 chatty01; do
		line="$channel info: line"
		matches "$tail" "* $line 198 * $line 199 * $line 200 *"
	done
	has_line "$tail" '* modules info load: load tc_crash, build id *'
	verdict "the last records of each channel"
	panic_with 40 many
	;;
3)
	read_panic many
	has_line "$tail" "*tracechan: last records of $MAX_RECORDS of 42 channels:"
	for channel in $(seq 17 39); do
		has_line "$tail" "* chatty$channel info: line 200 *"
	done
	verdict "with many channels, those that spoke last"

	must modprobe tc_crash
	must tc-kexec -p
	echo 1 > /proc/sys/kernel/panic_on_oops
	tc-expect 'NULL pointer'
	drive null kdump-task
	still_here
	;;
4)
	check [ -e /proc/vmcore ]
	# With PREEMPT_RT the console gets no line before kdump, not even of the kernel's own oops.
	if [ -e /sys/kernel/realtime ]; then
		tail=$(vmcore-dmesg /proc/vmcore)
	else
		tail=$(cat "$TC_OUT/console.log")
	fi
	tail=$(echo "$tail" | grep -a 'tracechan: ' | tail -n 30)
	has_line "$tail" '*tracechan: * kdump-task-* crash err last: last words of kdump-task: *'
	has_line "$tail" '*tracechan: end of records; the oops was: BUG: kernel NULL pointer *'
	verdict "an oops that goes straight to kdump"
esac
ktap_finished
