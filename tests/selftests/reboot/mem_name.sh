#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# RAM that reserve_mem= sets aside. Only without KASLR is it sure to stay where it is.
#
# vm: --mem 256M --append "nokaslr reserve_mem=2M:4096:history tracechan.mem_name=history"
# vm: --append "reserve_mem=2M:4096:oops ramoops.mem_name=oops"
# kernels: 6.12

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

plan 2
must modprobe tracechan
if [ "$TC_BOOT" = 1 ]; then
	tc-expect 'gave up on named-task'
	drive panic named-task
	still_here
fi
recovered previous named-task 'run_panic*'
ended previous 'panic: tc_crash gave up on named-task'
verdict "mem_name= keeps a panic"

for ramoops in absent loaded; do
	[ $ramoops = absent ] || must modprobe ramoops
	must rmmod tracechan
	must insmod /lib/modules/*/extra/tracechan.ko mem_name=oops
	has_line "$(tracectl status)" 'persistence: off: refusing 2048K at *ramoops*'
done
verdict "a range that is for ramoops is left alone"
ktap_finished
