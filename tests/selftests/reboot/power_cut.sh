#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# stream --sync, on ext4 in a file of the host's. The reset takes the page cache with it, and
# nothing but a sync writes to that disk.
#
# vm: --mem 512M --append "quiet"
# quick-kernel: 6.1
# shellcheck shell=dash disable=SC2317 # must and await call them

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

# attach FILE DIRECTORY: sets $device.
attach() {
	device=$(losetup --find --show "$1") && mkdir "$2" &&
		mount -o commit=3600,noauto_da_alloc "$device" "$2"
}

new_disk() {
	must truncate -s 64M "$1"
	must mkfs.ext4 -q -b 4096 -N 256 -E lazy_itable_init=0,nodiscard "$1"
	must attach "$@"
}

driver() {
	echo "$*" > /sys/kernel/debug/tc_driver/command
}

await() {
	local left=600

	until "$@"; do
		[ $((left -= 1)) -gt 0 ] || ktap_exit_fail_msg "'$*' stays false"
		sleep 0.1
	done
}

# Sets $flushes to how often the disk $1 has been told to empty its cache.
count_flushes() {
	read -r _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ flushes _ < "/sys/block/${1#/dev/}/stat"
}

# Succeeds if a whole second, which is many intervals, passes without a sync.
disk_rests() {
	local before

	count_flushes "$1"
	before=$flushes
	sleep 1
	count_flushes "$1"
	[ "$flushes" = "$before" ]
}

has_flushed_since() {
	count_flushes "$1"
	[ "$flushes" -gt "$2" ]
}

refuses() {
	local words="$1"

	shift
	matches "$(tracectl stream "$@" 2>&1; echo " $?")" "*$words* 2"
}

bad_usage_is_refused() {
	mkfifo /tmp/fifo
	refuses 'needs -o FILE' --sync 1s
	refuses 'needs -o FILE' --sync 1s -o -
	refuses 'regular file' --sync 1s -o /tmp/fifo
	refuses 'regular file' --sync 1s -o /dev/stdout
	refuses '--sync: *soon' --sync soon -o /tmp/never
	check [ ! -e /tmp/never ]
	verdict "bad usage is refused"
}

# Writes still go into the page cache once there is no room behind the disk.
a_failed_sync_is_an_error() {
	local stream

	mkdir /tmp/room
	must mount -t tmpfs -o size=16M tmpfs /tmp/room
	new_disk /tmp/room/disk /tmp/failing
	driver log nic 0 3 begun
	tracectl stream nic --all -o /tmp/failing/file --sync 0 2> /tmp/said &
	stream=$!
	await grep -qs begun /tmp/failing/file
	await disk_rests "$device"
	cat /dev/zero > /tmp/room/filler 2> /dev/null
	driver bulk nic 100
	await grep -q cannot /tmp/said
	wait $stream
	matches "$? $(cat /tmp/said)" '1 *cannot sync /tmp/failing/file: *'
	verdict "a failed sync is an error"
}

flood() {
	local n=0

	while :; do
		driver fill nic $n 1000
		n=$((n + 1000))
		[ ! -e "/tmp/busy/$1" ] || return 0
		sleep 0.02
	done
}

# Each stream has a disk of its own, so that none gains by another's syncs.
stream_until_the_cut() {
	local quiet busy stream

	new_disk "$TC_OUT/plain" /tmp/plain
	new_disk "$TC_OUT/quiet" /tmp/quiet
	quiet=$device
	new_disk "$TC_OUT/busy" /tmp/busy
	busy=$device
	tracectl clear
	tracectl set nic --size 8M > /dev/null
	driver log usb 0 3 begun
	tracectl stream usb --all -o /tmp/plain/file &
	tracectl stream usb --all -o /tmp/quiet/file --sync 100ms &
	stream=$!
	tracectl stream nic --all -o /tmp/busy/file --sync 100ms --rotate 256K &
	await grep -qs begun /tmp/plain/file
	await grep -qs begun /tmp/quiet/file

	await disk_rests "$quiet"
	count_flushes "$quiet"
	# A watermark lags by a few ms, and damage after a file's last one is shown at that time.
	# So the record has to be older than that when it is read, to come before a torn tail.
	kill -STOP $stream
	await grep -q '^State:.*stopped' /proc/$stream/status
	driver log usb 0 3 lonely
	sleep 0.1
	kill -CONT $stream
	await has_flushed_since "$quiet" "$flushes"
	await disk_rests "$quiet"
	await grep -q lonely /tmp/plain/file
	verdict "an idle stream does not sync"

	flood file.3
	driver log nic 0 3 marker
	# From here on the flood is too thin to fill the file, so it is not rotation that syncs.
	while :; do
		driver log nic 0 3 filler
		sleep 0.02
	done &
	await grep -q marker /tmp/busy/file.3 /tmp/busy/file.4
	# A sync flushes twice at the most, and one may be under way.
	count_flushes "$busy"
	await has_flushed_since "$busy" $((flushes + 4))
	echo b > /proc/sysrq-trigger
	still_here
}

messages() {
	tracectl report "$1" 2> /dev/null | sed 's/.*: //'
}

plan 6
must modprobe -a loop ext4 crc32c_generic
if [ "$TC_BOOT" = 1 ]; then
	must modprobe tc_driver
	echo 0 > /proc/sys/vm/dirty_writeback_centisecs
	taskset -p 1 $$ > /dev/null
	bad_usage_is_refused
	a_failed_sync_is_an_error
	stream_until_the_cut
fi

for disk in plain quiet busy; do
	must attach "$TC_OUT/$disk" "/tmp/$disk"
done
matches "$(messages /tmp/quiet/file)" "begun${NL}lonely"
matches "$(messages /tmp/plain/file)" ""
verdict "a single record survives, and without --sync it does not"

cat /tmp/busy/file.* > /tmp/joined
matches "$(messages /tmp/joined | awk '
	$0 == "marker" { print (n >= 30000 && n % 1000 == 0 ? "whole" : n); exit }
	$0 != "n=" n++ { print; exit }')" whole
verdict "a flood survives across rotation"

for tail in zero urandom; do
	head -c 100000 /dev/$tail | cat /tmp/quiet/file - > /tmp/torn
	matches "$(messages /tmp/torn)" "begun${NL}lonely*"
	check tracectl report /tmp/torn > /dev/null 2>&1
done
verdict "a tail of zeros or garbage costs nothing"
rm "$TC_OUT/plain" "$TC_OUT/quiet" "$TC_OUT/busy"
ktap_finished
