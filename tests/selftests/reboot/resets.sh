#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Resets at random moments of a flood. Each boot saves what the last one left, and
# tests/host/flood_images.sh checks every record of it. The second line of
# arguments only makes a boot shorter.
#
# vm: --mem 256M --append "memmap=2M$0x8000000"
# vm: --append "quiet rodata=off"
# quick-kernel: 6.12
# shellcheck shell=dash

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

RESETS=${TC_RESETS:-3}
SEED=20240229
MAX_DELAY_MS=250

# The same series in every run, though no two runs are at the same instruction by then.
delay_ms() {
	local state=$SEED left="$TC_BOOT"

	while [ $((left -= 1)) -ge 0 ]; do
		state=$((state * 48271 % 2147483647))
	done
	echo $((state % MAX_DELAY_MS))
}

# A line of counts is a CPU's struct flood_counts. It begins with the calls from each context.
every_writer_has_begun() {
	local task softirq hardirq nmi

	od -An -v -tu8 -w72 /sys/kernel/debug/tc_flood/counts > /run/counts
	while read -r task softirq hardirq nmi _; do
		[ $((task && softirq && hardirq && nmi)) = 1 ] || return
	done < /run/counts
}

plan "$RESETS"
must insmod /lib/modules/*/extra/tracechan.ko mem_address=0x8000000 mem_size=2M

if [ "$TC_BOOT" -gt 1 ]; then
	ended previous 'unexplained reset'
	check cp $DEBUGFS/previous/image "$TC_OUT/flood-$((TC_BOOT - 1)).image"
	verdict "reset $((TC_BOOT - 1)) leaves a log"
fi
[ "$TC_BOOT" -le "$RESETS" ] || ktap_finished

must insmod /lib/modules/*/extra/tc_flood.ko
delay=$(delay_ms)
echo start > /sys/kernel/debug/tc_flood/command
until every_writer_has_begun; do :; done
tc-reset-after "$delay"
sleep 60
still_here
