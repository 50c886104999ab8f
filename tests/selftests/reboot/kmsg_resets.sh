#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The channel "kmsg" has the kernel's last words after a reset, an oops and a panic.
#
# vm: --smp 2 --mem 256M --append "memmap=16M$0x8000000"
# vm: --append "tracechan.mem_address=0x8000000 tracechan.mem_size=16M"
# part: sources
# quick-kernel: none

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/kmsg.sh
. "${0%/*}/lib/kmsg.sh"

# has_oops [OPTION]: the run has each line that the log had of the oops.
has_oops() {
	recorded "$@" | untimed | oops_text | head -n "$(wc -l < "$TC_OUT/oops")" > /tmp/recorded
	same "$TC_OUT/oops" /tmp/recorded
}

oops_text() {
	sed -n '/ --- tracechan: /d; /^<2>kernel BUG at/,$p' | sed '/>tracechan: /,$d'
}

oops() {
	tc-expect 'kernel BUG at'
	dmesg --clear
	play bug 2> /dev/null
	dmesg --console-level err
	tracectl status > /dev/null
	logged | untimed | oops_text > "$TC_OUT/oops"
	check grep -q 'end trace' "$TC_OUT/oops"
	check grep -q 'Code: .* <..> ' "$TC_OUT/oops"
}

plan 5
if [ "$TC_BOOT" = 3 ]; then
	must modprobe tc_kmsg
	play 'many 6000 more than the log of the kernel holds'
fi
must modprobe tracechan
must modprobe tc_kmsg
case $TC_BOOT in
1)
	steps='say <6>moved|move 1|say <c> and finished\n|say <5>open on another CPU|move 0'
	steps="$steps|say <6>whole\n|seize|say <6>with the console locked\n"
	play "$steps|say <3>last|nmi <4>from an NMI\n|say <c> words|triple_fault"
	still_here
	;;
2)
	ended previous 'unexplained reset'
	is "$(told --previous | tail -n 6)" '001 player info kernel: moved and finished' \
		'001 player notice kernel: open on another CPU' '000 player info kernel: whole' \
		'000 player info kernel: with the console locked' \
		'000 player [nmi] warn kernel: from an NMI' '000 player err kernel: last words'
	is "$(told --previous | grep -c -e ': moved' -e ' lost' -e damaged)" 1
	has_line "$(told --previous)" '*: Linux version *'
	verdict "the last lines before a hard reset, with or without a newline"

	echo 0 > /proc/sys/kernel/panic_on_oops
	tracectl clear --kept
	oops
	has_oops --kept
	tracectl clear --kept
	verdict "the copy that is kept of an oops has all its text"

	tracectl clear kmsg
	echo freeze > /sys/kernel/tracechan/on_oops
	play 'many 1000 lead-up|move 1|many 1000 lead-up'
	oops
	play 'many 10000 storm|move 1|many 10000 storm'
	$case_failed && ktap_exit_fail_msg "the second oops went wrong"
	tc-expect 'Kernel panic'
	drive panic later
	still_here
	;;
3)
	has_oops --previous
	previous=$(told --previous)
	is "$(echo "$previous" | grep -c ': lead-up') $(echo "$previous" | grep -c ': storm')" '2000 0'
	has_line "$previous" '* later err kernel,emerg: Kernel panic - not syncing: tc_crash gave up*'
	has_line "$previous" '* later * kernel*: Kernel Offset: *'
	verdict "a storm takes neither the lead-up nor the text of the oops and the panic"

	has_line "$(told | head -n 1)" '000 kmsg: * records lost (overwritten)'
	verdict "what the kernel's log had lost before the load is shown as lost"

	# In ordinary memory, a channel's last records go to the log at a panic.
	must rmmod tracechan
	must modprobe tracechan mem_size=0
	tc-expect 'Kernel panic'
	drive panic volatile
	still_here
	;;
4)
	last=$(grep -a 'tracechan: \[' "$TC_OUT/console.log")
	has_line "$last" '* crash err last: last words of volatile*'
	is "$(echo "$last" | grep -c ' kmsg ')" 0
	verdict "a panic does not print the log's lines to the log again"
esac
ktap_finished
