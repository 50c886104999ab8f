#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Doing by hand just what "tracectl setup" says makes the history persistent. The part "uefi"
# tests --apply with a real boot chain.
#
# vm: --mem 1G --smp 16 --append maxcpus=1
# quick-kernel: 6.12

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

# refused PATTERN [OPTION...]
refused() {
	pattern=$1
	shift
	matches "$(tracectl setup --apply "$@" 2>&1)" "tracectl: $pattern"
	check [ ! -e /etc/default/grub.d ]
}

# This guest has no boot loader, so a script stands for the part of GRUB that reads the drop-ins.
imitate_grub() {
	must mount -t tmpfs tmpfs /boot
	rm -rf /etc/default/grub.d
	mkdir /boot/grub
	touch /boot/grub/grub.cfg
	printf '%s\n' '#!/bin/sh' 'cat /etc/default/grub.d/* > /boot/grub/grub.cfg 2>&1' 'exit 0' |
		install /dev/stdin /usr/sbin/update-grub
}

plan 6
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

	imitate_grub
	address=$(cat /sys/module/tracechan/parameters/mem_address)
	# shellcheck disable=SC2016 # as in that file
	printf '\nGRUB_CMDLINE_LINUX="memmap=48M\\\\\\$%#x"\n' "$address" > /etc/default/grub
	refused "/etc/default/grub:2: first remove tracechan's memmap=*"
	rm /etc/default/grub
	check tracectl set exceptions --on-check freeze
	must modprobe tc_fault
	tc-expect 'WARNING: .*fault_warn' 'WARNING: .*fault_warn'
	echo warn > /sys/kernel/debug/tc_fault/command
	refused "*holds an incident*" --size 32M
	check tracectl clear --kept
	# The second run must remember that the first has made the directory.
	check tracectl setup --apply > /dev/null
	check tracectl setup --apply --size 32M > /dev/null
	matches "$(cat /boot/grub/grub.cfg)" "*mem_address=$(printf %#x "$address") *mem_size=32M*"
	check tracectl setup --undo > /dev/null
	check [ ! -e /etc/default/grub.d ]
	mkdir /etc/default/grub.d
	echo mine > /etc/default/grub.d/zz-tracechan.cfg
	matches "$(tracectl setup --apply 2>&1)" '*was not written by this command*'
	matches "$(tracectl setup --undo)" '*do nothing*'
	verdict "--apply can be repeated, and refuses to spoil what is there"
esac
ktap_finished
