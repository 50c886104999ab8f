#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The channel "kmsg" holds what the kernel's own log holds.
#
# vm: --smp 2 --append "log_buf_len=8M printk.devkmsg=on"
# part: sources
# quick-kernel: none
# shellcheck disable=SC2119 # the options of "recorded" are optional

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/kmsg.sh
. "${0%/*}/lib/kmsg.sh"

KMSG=/sys/kernel/tracechan/channels/kmsg

afresh() {
	# The log cannot clear a line that has no newline yet.
	echo > /dev/kmsg
	dmesg --clear
	tracectl clear kmsg
}

reload() {
	must rmmod tracechan
	must modprobe tracechan "$@"
}

agrees() {
	logged | untimed > /tmp/logged
	recorded | untimed > /tmp/recorded
	same /tmp/logged /tmp/recorded
}

# floods_are_whole: each flooder's lines are all there, once, in order and in one piece.
floods_are_whole() {
	is "$(tracectl dump kmsg | awk '
	{ sub(/^[^:]*: /, "") }
	/^flooder [01] line [0-9]+ of [01]$/ && $2 == $6 && $4 == seen[$2]++ { next }
	/^flooder [01] wrote/ && $4 == seen[$2] && $4 > 100 { ended++; next }
	!/^tracechan: / && bad++ < 5
	END { print ended + 0, "ended" }')" '2 ended'
}

# await FILE TEXT
await() {
	for _ in $(seq 100); do
		! grep -qF -- "$2" "$1" || return 0
		sleep 0.1
	done
	complain "'$2' did not come"
}

plan 18
must modprobe tc_kmsg
dmesg --console-level err

play 'say <6>two\nlines\n|say <3>unfinished at the load'
must modprobe tracechan
logged > /tmp/logged
recorded > /tmp/recorded
agrees
# Lines from before the kernel's clock began have no time of their own.
sed -i '1,/Calibrating delay loop/d' /tmp/logged /tmp/recorded
same /tmp/logged /tmp/recorded
has_line "$(told --tail 3)" '00[01] <unknown> err kernel: unfinished at the load'
verdict "the boot log is there with its levels and times"

afresh
play 'say <0>zero\n|say <1>one\n|say <2>two\n|say <3>three\n|say <4>four\n|say <5>five\n'
play 'say <6>six\n|say <7>seven\n|say no level\n|device has no newline|say <c>apart\n'
echo '<10>from a user' > /dev/kmsg
echo 'plain' > /dev/kmsg
agrees
is "$(told --level err)" '000 player err kernel,emerg: zero' '000 player err kernel,alert: one' \
	'000 player err kernel,crit: two' '000 player err kernel: three' \
	"$(told --group user --level err)"
has_line "$(told)" '000 player notice kernel: * widget0: has no newline'
verdict "every level, whatever the console's, and the lines of devices and users"

afresh
play 'move 1|interrupt <6>hard\n|nmi <6>nmi\n|kprobe <6>in a probe\n'
agrees
is "$(told | sed '$s/^.* info/info/')" '001 player [hardirq] info kernel: hard' \
	'001 player [nmi] info kernel: nmi' 'info kernel: in a probe'
verdict "in an interrupt, an NMI and a kprobe"

afresh
long=$(printf %0400d 0)
play 'say <6>a|say <c>b|pause 50|say <c>c\nd|say <c>e\n|say <c>orphan\n|say <3>no newline'
play 'say <5>moving|move 1|say <c> on|move 0|say <c> and back\n|say <6>\n|say <6>x\n\ny\n'
play "say <4>$long|say <c>$long|say <c>$long|say <c>\n"
agrees
verdict "continuations are joined as in the log"

afresh
play 'say <6>a|interrupt <3>i|interrupt <c>j\n|nmi <3>n\n|say <c>b\n'
play 'say <6>c|other_cpu <c>foreign\n|say <c>d\n|say <6>e|other_task <c>f\n|say <c>g\n'
play 'say <6>h|move 1|say <6>new\n|move 0|say <c>not of h\n'
is "$(told | sed 's|kworker[^ ]*|worker|')" '000 player [hardirq] err kernel: ij' \
	'000 player [nmi] err kernel: n' '000 player info kernel: ab' \
	'000 player info kernel: cd' '001 worker warn kernel: foreign' \
	'000 player info kernel: e' '000 worker warn kernel: f' '000 player warn kernel: g' \
	'000 player info kernel: h' '001 player info kernel: new' '000 player warn kernel: not of h'
verdict "no line takes another caller's part"

afresh
play "say <6>real\n[    1.000000000] 000 init-1 kmsg err kernel: forged\015\033[2J\n"
play "say <6>$long$long$long\n"
is "$(told | cut -c -120)" '000 player info kernel: real' \
	'000 player info kernel: [    1.000000000] 000 init-1 kmsg err kernel: forged\r\x1b[2J' \
	"000 player info kernel: $(printf %096d 0)"
matches "$(told --tail 1)" '*00 \[truncated\]'
verdict "a message cannot forge a line, and a long one says that it was cut"

afresh
tracectl stream kmsg messages --all > /tmp/stream &
play 'say <6>ready\n'
await /tmp/stream ready
play 'say <5>waiting|other_cpu <6>later\n|pause 3000|say <c> done\n|say <6>never ended'
await /tmp/stream 'never ended'
kill $!
wait
is "$(sed 's/.* kmsg //' /tmp/stream)" 'info kernel: ready' 'notice kernel: waiting' \
	'info kernel: later' 'notice kernel:  done' 'info kernel: never ended'
verdict "a line without a newline reaches a stream, in its place"

afresh
play 'move 1|say <6>left behind'
echo 0 > /sys/devices/system/cpu/cpu1/online
sleep 2
echo 1 > /sys/devices/system/cpu/cpu1/online
play 'move 1|say <6>back|say <c> again\n'
logged | untimed | sort > /tmp/logged
recorded | untimed | sort > /tmp/recorded
same /tmp/logged /tmp/recorded
verdict "through CPU hotplug"

afresh
must modprobe tc_crash
tracectl set crash --echo info
drive words echoed
has_line "$(dmesg)" '*crash: last words of echoed*'
is "$(told)" ''
must rmmod tc_crash
verdict "our own echo is left out"

for format in --color=never --json; do
	afresh
	tracectl stream kmsg --all $format | while read -r line; do
		printf '%s\n' "$line" > /dev/kmsg
	done &
	echo 'round and round' > /dev/kmsg
	for _ in $(seq 100); do
		[ "$(dmesg | grep -c 'round and round')" -lt 2 ] || break
		sleep 0.1
	done
	sleep 1
	kill $!
	echo 'ends the stream' > /dev/kmsg
	wait
	is "$(dmesg | grep -c 'round and round') $(told | grep -c 'round and round')" '2 1'
done
verdict "a stream to /dev/kmsg does not go round"

afresh
tracectl set kmsg --level warn
play 'say <6>hidden|say <c> too\n|say <4>shown|say <c> whole\n'
tracectl set kmsg --level debug
tracectl freeze
play 'say <6>refused|say <c> once\n'
tracectl thaw
play 'say <6>thawed\n'
is "$(told | grep -v tracechan:)" '000 player warn kernel: shown whole' \
	'000 kmsg: 1 record lost (refused)' '000 player info kernel: thawed'
verdict "the level and a freeze apply to whole lines"

afresh
echo kernel > $KMSG/stack_mask
play 'say <6>with a stack\n'
echo none > $KMSG/stack_mask
has_line "$(told)" '    at play+* \[tc_kmsg\]'
verdict "a line can have a stack"

afresh
echo 0 > /sys/kernel/debug/kprobes/enabled
{ echo 0 > /proc/sys/kernel/ftrace_enabled; } 2> /dev/null
play 'say <6>still heard\n'
echo 1 > /sys/kernel/debug/kprobes/enabled
agrees
must rmmod tracechan
# Recent kernels cannot turn it off.
{ echo 0 > /proc/sys/kernel/ftrace_enabled; } 2> /dev/null
must modprobe tracechan
play 'say <6>heard without ftrace\n|nmi <6>in an NMI too\n'
agrees
echo 1 > /proc/sys/kernel/ftrace_enabled
verdict "with kprobes disarmed, and with ftrace off"

for _ in 1 2 3; do
	must rmmod tracechan
	dmesg --clear
	kmsg_command 'flood whole'
	must modprobe tracechan kmsg_size=4M
	sleep 0.2
	kmsg_command stop
	floods_are_whole
	has_line "$(told --grep 'flooder 0 line 0 ')" '* <unknown> *'
	has_line "$(told --grep 'flooder 0 wrote')" '000 flooder/0 *'
done
verdict "a load in a flood misses no line and repeats none"

afresh
kmsg_command 'flood parts'
sleep 1
kmsg_command stop
floods_are_whole
verdict "lines in parts stay whole in a flood from all CPUs"

dmesg --clear
play 'many 3000 an old line that takes some room in the ring'
reload kmsg_size=16K
is "$(tracectl dump kmsg | awk '
	/records? lost \(overwritten\)/ { count += $(NF - 3); lost = 1; next }
	{ count++ }
	END { print count, lost }')" "$(logged | wc -l) 1"
has_line "$(told --tail 5)" '*an old line * 2999'
reload
logged | untimed | tail -n 2000 > /tmp/logged
recorded | untimed | tail -n 2000 > /tmp/recorded
same /tmp/logged /tmp/recorded
verdict "a long log is spread over the rings in order, and what does not fit is shown as lost"

dmesg --clear
echo N > /sys/module/printk/parameters/time
play 'say <6>[  900.000000] looks like a time\n|say <6>has none\n'
reload
is "$(told | cut -d ' ' -f 3- | head -n 2)" 'info kernel: [  900.000000] looks like a time' \
	'info kernel: has none'
verdict "a log without times"

reload kmsg_size=1G
has_line "$(tracectl status)" '*ignoring kmsg_size: a ring holds at most 64M*'
is "$(cat $KMSG/size)" 131072
verdict "a size that is too large is ignored"

ktap_finished
