#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What "status" says of persistence follows from what really became of the reserved RAM.
#
# vm: --mem 256M --append "memmap=3M%0x8000000-1+2 memmap=4M$0x80000000"
# vm: --append "tracechan.mem_address=0x8000000 tracechan.mem_size=3M"
# quick-kernel: 6.1

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

FIRST_PAGE=$((0x8000000 / 4096))

says() {
	has_line "$(tracectl status)" "persistence: $1"
}

# As tracechan-save.service does at each boot.
note_boot() {
	before=$(cat /var/lib/tracechan/.boots 2>&1)
	tracectl save --watch > /dev/null 2>&1 &
	while [ "$(cat /var/lib/tracechan/.boots 2>&1)" = "$before" ]; do
		sleep 0.1
	done
	kill $!
	wait
}

# overwrite FROM PAGE COUNT
overwrite() {
	must dd if="$1" of=/dev/mem bs=4096 seek=$((FIRST_PAGE + $2)) count="$3" status=none
}

# load_after [FROM PAGE COUNT]: loads the module as if this boot had begun with that overwritten.
load_after() {
	[ ! -d /sys/module/tracechan ] || must rmmod tracechan
	overwrite /tmp/ram 0 768
	[ $# = 0 ] || overwrite "$@"
	must modprobe tracechan
}

mkdir -p "$TC_OUT/state" /var/lib/tracechan
must mount --bind "$TC_OUT/state" /var/lib/tracechan
plan 7
case $TC_BOOT in
1)
	must modprobe tracechan mem_address=0x80000000
	says 'off: refusing 3072K at 0x80000000: this machine has no RAM there*'
	must rmmod tracechan
	must insmod /lib/modules/*/extra/tracechan.ko
	says "off: the module did not get its boot parameters*"
	must rmmod tracechan
	verdict "it says why the RAM is not in use"

	must modprobe tracechan
	says 'unproven, in 3* at 0x8000000: it held nothing from an earlier boot*'
	verdict "the first boot proves nothing"
	note_boot
	busybox reboot -f
	still_here
	;;
2)
	must dd if=/dev/mem of=/tmp/ram bs=4096 skip=$FIRST_PAGE count=768 status=none
	load_after /dev/zero 0 768
	says "in doubt, *the last boot's history is gone*"
	note_boot
	says "in doubt, *the last boot's history is gone*"
	verdict "RAM that was wiped"

	load_after /dev/urandom 0 1
	says "in doubt, *was damaged*"
	ended previous 'clean shutdown'
	load_after /dev/zero 200 56
	says "in doubt, *was damaged*"
	load_after /dev/urandom 2 1
	must rmmod tracechan
	must modprobe tracechan
	says "in doubt, *was damaged*"
	verdict "RAM that was overwritten in part, with the ending still known"

	must rmmod tracechan
	must modprobe tracechan mem_size=2M
	says 'unproven, *did not use this range*'
	verdict "another range"

	load_after
	for _ in 1 2 3; do
		says 'active, *it survived the last reboot'
		must rmmod tracechan
		must modprobe tracechan
	done
	echo 0 > /proc/sys/kernel/panic
	says 'at risk, *'
	has_line "$(tracectl status)" 'risk: with panic=0*'
	verdict "RAM that survived, also after reloads"
	note_boot
	must tc-kexec -l "$TC_KERNEL" nokaslr
	kexec -e
	still_here
	;;
3)
	must modprobe tracechan
	says 'unproven, *survived a kexec*'
	verdict "a kexec proves nothing of the firmware"
esac
ktap_finished
