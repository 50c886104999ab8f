#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# QEMU's dump of a guest has its history, without reserved RAM. tests/full/vmcore.sh tries more.
#
# vm: --mem 256M
# quick-kernel: 6.1
# shellcheck shell=dash

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

DUMP=$TC_OUT/vmcore

plan 3
if [ "$TC_BOOT" = 1 ]; then
	must modprobe tc_bugs
	echo log 200 record > /sys/kernel/debug/tc_bugs/command
	tc-expect 'NULL pointer'
	echo start null_pointer > /sys/kernel/debug/tc_bugs/command
	until tracectl status | grep -q 'lead-up to the oops is kept'; do sleep 1; done
	tc-reset-after 0 'dump-guest-memory vmcore'
	sleep 600
	still_here
fi

check [ "$(tracectl report "$DUMP" bugs 2>&1 | grep -o 'record [0-9]*$')" = \
	"$(seq -f 'record %g' 200)" ]
check [ ! -d /sys/module/tracechan ]
verdict "all records are there"

page=$(tracectl explain "$DUMP" 2>&1)
has_line "$page" 'Cause: *oops: BUG: kernel NULL pointer dereference*'
has_line "$page" 'Suspect: *queue_depth ?tc_bugs?'
has_line "$page" 'Ending: *none by the time that the memory was dumped'
verdict "explain finds the oops"

truncate -s 1M "$DUMP"
matches "$(tracectl report "$DUMP" 2>&1)" '*/vmcore is cut off, and the rest of it has no history'
rm "$DUMP"
verdict "a cut is named"
ktap_finished
