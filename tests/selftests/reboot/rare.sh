#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a rare failure leaves after the machine has gone down: by a reset, and by a trigger's panic.
#
# vm: --mem 256M --append "memmap=9M$0x8000000 tracechan.mem_address=0x8000000 tracechan.mem_size=9M"
# quick-kernel: none
# part: rare

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

rare() {
	printf %s "$*" > /sys/kernel/debug/tc_rare/command
}

plan 3
must taskset -p 1 $$ > /dev/null
case $TC_BOOT in
1)
	must modprobe tc_rare
	must tracectl trigger add rare --match 'kept before' --do keep >&2
	rare say 6 1 kept before the reset
	rare chatter 999
	must tracectl dump --kept rare > /dev/null
	rare error disk
	rare chatter 1000000
	tc-reset-after 500
	sleep 600
	still_here
	;;
2)
	must modprobe tracechan
	ended previous 'unexplained reset'
	log=$(tracectl dump --previous rare --level err)
	matches "$log" '*: 1000 records lost*the error -5 of disk*records lost*'
	lost=$(echo "$log" | sed -n 's/.*: \([0-9]*\) records lost.*/\1/p' | tail -n 1)
	check [ $((lost + $(tracectl dump --previous rare | grep -c ': n='))) = 1000000 ]
	verdict "an error outlasts a million infos and a reset"

	matches "$(tracectl save /tmp/saved)" '*UTC, trigger 1 on rare: kept before the reset*'
	verdict "what a trigger has kept outlasts it too"

	must modprobe tc_rare
	must tracectl trigger add rare --level err --do panic >&2
	tc-expect 'trigger 1 on rare: failed in an interrupt'
	rare incident interrupt
	still_here
	;;
esac

must modprobe tracechan
ended previous 'panic: tracechan: trigger 1 on rare: failed in an interrupt'
matches "$(tracectl dump --previous rare --tail 2)" \
	"*# trigger: 1, which is rare --level err --do panic*step 100 before*$NL*failed in an interrupt*"
verdict "a trigger panics on its record"
ktap_finished
