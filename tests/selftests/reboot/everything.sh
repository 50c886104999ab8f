#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# With all debug sites and all tracepoints on at once, modules come and go, CPUs go down and up,
# and tracechan is unloaded. No message reaches the kernel log, and the kernel reports no fault.
#
# vm: --append "log_buf_len=4M schedstats=enable bdev_allow_write_mounted=1 memmap=32M$0x30000000"
# part: sources
# quick-kernel: none

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/debug.sh
. "${0%/*}/lib/debug.sh"

# Not every kernel has each of these.
modules=
for module in loop ext4 dummy vgem vkms dummy_hcd tc_debug tc_events; do
	! modprobe -qn $module || modules="$modules $module"
done

# shellcheck disable=SC2086 # a list of names
exercise() {
	must modprobe -a $modules
	echo all > /sys/kernel/debug/tc_debug/command
	must mkfs.ext4 -qF /tmp/disk 8M > /dev/null
	must mount -o loop /tmp/disk /mnt
	must cp /bin/sh /mnt
	must umount /mnt
	for online in 0 1; do
		echo $online > /sys/devices/system/cpu/cpu1/online || complain "no CPU hotplug"
	done
	must modprobe -r $modules
}

# Prints the kinds of line that the kernel has logged since the last call. A site's own rate limit
# reports what it has held back, and a busy host delays the guest's timer interrupts.
kinds_logged() {
	dmesg -t --level debug,warn,err,crit |
		grep -v -e 'callbacks suppressed$' -e '^hrtimer: interrupt took' |
		sed -E 's/[0-9a-f]*[0-9][0-9a-f]*/N/g' | sort -u
	dmesg -C
}

stayed_quiet() {
	same '' "$(kinds_logged | grep -vxFf /tmp/usual)"
}

plan 5
must modprobe tracechan mem_address=0x30000000 mem_size=32M
exercise
kinds_logged > /tmp/usual

must tracectl sites --on > /dev/null
tracectl sites --json > /tmp/sites
at_least 500 "$(grep '"on":true' /tmp/sites)"
same '' "$(grep '"on":false' /tmp/sites | grep -v 'by itself')"
stayed_quiet
verdict "all sites go on"

exercise
stayed_quiet
has_line "$(tracectl dump debug.tc_debug)" '*tcd first line'
at_least 10 "$(tracectl dump debug.kobject)"
verdict "modules and CPUs come and go"

channels=$(tracectl list --json 'debug*' | grep -c .)
named=$(jq -r .module /tmp/sites | sort -u | grep -c .)
echo "# $channels channels for the sites of $named modules"
check [ "$channels" -lt $((named / 2)) ]
verdict "a module that has said nothing has no rings"

must tracectl events '*' --on > /dev/null
exercise
tracectl freeze
stayed_quiet
tracectl events --json > /tmp/events
at_least 500 "$(grep '"on":true' /tmp/events)"
same '' "$(grep '"on":false' /tmp/events)"
has_line "$(tracectl dump events.tc_events)" '*tc_number: -2 exit'
at_least 10 "$(tracectl dump events.jbd2 events.cpuhp)"
tracectl thaw
verdict "all tracepoints go on too, while modules and CPUs come and go"

must modprobe -a tc_debug tc_events
echo start > /sys/kernel/debug/tc_debug/command
must rmmod tracechan
echo stop > /sys/kernel/debug/tc_debug/command
exercise
stayed_quiet
verdict "tracechan unloads, and leaves no site open"
ktap_finished
