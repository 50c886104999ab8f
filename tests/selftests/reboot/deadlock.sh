#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A deadlock whose records are long gone is still named after a reset.
# tests/host/frames.sh reads the image.
#
# vm: --mem 256M --append "memmap=9M$0x8000000 tracechan.mem_address=0x8000000 tracechan.mem_size=9M"
# quick-kernel: 6.1
# shellcheck shell=dash

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

# start ACTION
start() {
	(
		printf %s "$1" > /proc/self/comm
		echo 1 > "/sys/kernel/debug/tc_threads/$1"
	) &
}

# names_it DUMP
names_it() {
	local cycle="a_then_b-$ab -> lock_b -> b_then_a-$ba -> lock_a -> a_then_b-$ab"

	has_line "$1" "== deadlock, for * s: $cycle =="
	matches "$1" "*$(stack a_then_b "$ab" lock_b "$ba" lock_a)*"
	matches "$1" "*$(stack b_then_a "$ba" lock_a "$ab" lock_b)*"
}

# stack NAME PID WANTED HOLDER HELD
stack() {
	printf %s "$NL$1-$2:*    at $1+0x* ?tc_threads?$NL    - waiting to lock $3, held by $4 *" \
		"    at action_write+0x*    at vfs_write+0x*    - holds $5, 1 waiting"
}

plan 2
must modprobe tracechan
if [ "$TC_BOOT" = 1 ]; then
	must modprobe tc_threads
	must tracectl set locks mutex,rtmutex
	start a_then_b
	ab=$!
	start b_then_a
	ba=$!
	echo "$ab $ba" > "$TC_OUT/pids"
	tries=60
	until tracectl threads --pid "$ab" | grep -q '^== deadlock'; do
		must [ $((tries -= 1)) -gt 0 ]
		sleep 1
	done
	must tracectl dump locks -o "$TC_OUT/records"
	must tracectl clear locks
	# The time of a reset is that of the recorder's last heartbeat.
	tc-reset-after 3000
	sleep 600
	still_here
fi

read -r ab ba < "$TC_OUT/pids"
ended previous 'unexplained reset'
dump=$(tracectl threads --previous) || complain "tracectl threads --previous failed"
names_it "$dump"
has_line "$dump" '# ending: unexplained reset'
verdict "--previous names the deadlock, with both stacks"

check tracectl dump --previous -o "$TC_OUT/image"
check [ "$(tracectl threads --kept)" = "$dump" ]
check [ "$(tracectl threads "$TC_OUT/image")" = "$dump" ]
verdict "--kept and a file say the same"
ktap_finished
