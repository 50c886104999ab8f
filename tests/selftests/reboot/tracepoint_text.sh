#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Records a workload with tracechan and ftrace, and panics. The host test ftrace_text compares them.
#
# part: sources
# quick-kernel: none
# vm: --append "memmap=192M$0x20000000 tracechan.mem_address=0x20000000 tracechan.mem_size=192M"

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/twin.sh
. "${0%/*}/lib/twin.sh"

plan 1
if [ "$TC_BOOT" = 1 ]; then
	must twin_prepare
	must twin_start 16384 'block:*' 'ext4:*' 'jbd2:*' 'scsi:*' 'sched:*' \
		'net:*' 'skb:*' 'tcp:*' 'sock:*' 'napi:*'
	must tracectl set 'events.*' --size 1M
	must twin_workload
	must twin_save_ftrace
	tc-expect 'Kernel panic - not syncing: sysrq triggered crash'
	echo c > /proc/sysrq-trigger
	still_here
fi

must modprobe tracechan
ended previous 'panic: sysrq triggered crash'
check tracectl dump --previous -o "$TC_OUT/image"
verdict "the panic's records are saved"
ktap_finished
