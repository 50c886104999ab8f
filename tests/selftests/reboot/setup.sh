#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Doing by hand just what "tracectl setup" says makes the history persistent. The part "uefi"
# tests --apply.
#
# vm: --mem 1G --smp 16 --append maxcpus=1
# quick-kernel: 6.12

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

plan 5
case $TC_BOOT in
1)
	advice=$(tracectl setup) || complain "tracectl setup failed"
	has_line "$advice" 'persistence: off*'
	parameters=$(printf '%s\n' "$advice" | sed -n 's/^ *\(memmap=.*\)/\1/p')
	# As kdump-tools and /etc/default/grub do.
	eval "expanded=\"$parameters\""
	check [ "${expanded-}" = "$parameters" ]
	verdict "the parameters get through a shell"

	must mount -t tmpfs tmpfs /boot
	touch /tmp/start
	advice=$(tracectl setup --apply 2>&1) && complain "--apply succeeded"
	matches "$advice" "*$parameters*nothing has been changed, since the boot loader is not*"
	matches "$(find /etc/default /etc/systemd /etc/modules-load.d -newer /tmp/start)" ''
	matches "$(tracectl setup --undo)" '*do nothing*'
	matches "$(tracectl setup --address 0x80000000 2>&1)" '*: the range is not all RAM'
	verdict "with an unknown boot loader, --apply only prints the steps"

	must tc-kexec -l "$TC_KERNEL" "$parameters" earlyprintk=ttyS0
	kexec -e
	still_here
	;;
2)
	must modprobe tracechan
	has_line "$(tracectl setup)" 'persistence: unproven, in 48*'
	matches "$(grep -c 'KASLR disabled' "$TC_OUT/console.log")" 0
	verdict "the range is in use, and the kernel's address is still random"

	drive words setup-task
	must rmmod tc_crash tracechan
	must modprobe tracechan
	recovered previous setup-task run_words
	ended previous 'clean unload'
	verdict "the range holds a history"

	for cpu in /sys/devices/system/cpu/cpu*/online; do
		echo 1 > "$cpu"
	done
	must modprobe tc_devices
	echo crowd 8 > /sys/kernel/debug/tc_devices/command
	check tracectl set 'nic.crowd*' --size 64K
	matches "$(nproc) $(tracectl list --json 'nic.crowd*' | grep -c '"persistent":true')" '16 8'
	matches "$(tracectl status --json)" '*"not_persistent":\[\]*'
	verdict "its size fits eight channels on 16 CPUs"
esac
ktap_finished
