#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Dynamic debug sites of every kind, compared with what the kernel prints for them, and beside an
# administrator who uses dynamic debug, kprobes and ftrace too.
#
# vm: --mem 512M
# part: sources
# quick-kernel: none

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/debug.sh
. "${0%/*}/lib/debug.sh"

TRACING=/sys/kernel/tracing

say() {
	echo "$1" > /sys/kernel/debug/tc_debug/command || complain "tc_debug refused '$1'"
}

choose() {
	check tracectl sites --module tc_debug "$@" > /dev/null
}

# says COMMAND RECORDED LOGGED
says() {
	say "$1"
	same "$2" "$(recorded debug.tc_debug)"
	same "$3" "$(logged tcd)"
}

# origins: prints where the records are from.
origins() {
	tracectl dump --json debug.tc_debug |
		jq -r 'select(.msg) | "\(.module) \(.file):\(.line // 0) \(.function) \(.msg)"'
}

line_of() {
	grep -nF "$1" "$TC_BUILD/tests/modules/tc_debug.c" | sed 's/:.*//; q'
}

# Two sites are rate limited, and this starts their count anew.
reload() {
	must rmmod tc_debug
	must modprobe tc_debug
	recorded debug.tc_debug > /dev/null
	logged tcd > /dev/null
}

# An address is another one after a reload.
unhashed() {
	sed -E 's/(hashed|address) [0-9a-f]{16}/\1/'
}

says_all_quietly() {
	say all
	same "$all" "$(recorded debug.tc_debug | unhashed)"
	same '' "$(logged tcd)"
}

plan 16
must modprobe tc_debug
say always
always=$(logged tcd)
at_least 3 "$always"
dyndbg 'module tc_debug +p'
say all
all=$(logged tcd)
at_least 22 "$all"
say pointer
pointer=$(logged tcd)
dyndbg 'module tc_debug -p'
flags=$(grep -F '[tc_debug]' /proc/dynamic_debug/control)

must modprobe tracechan
choose --on
say all
found=$(origins)
same "$all" "$(recorded debug.tc_debug)"
same '' "$(logged tcd)"
same "$flags" "$(grep -F '[tc_debug]' /proc/dynamic_debug/control)"
verdict "each kind of site is recorded as the kernel prints it, and the log stays quiet"

file='tc_debug *tc_debug.c'
has_line "$found" "$file:$(line_of 'tcd plain') say_formats tcd plain*"
has_line "$found" "$file:$(line_of '"too many"' | awk '{ print $1 - 2 }') say_formats *too many"
has_line "$found" "$file:$(line_of 'dev_dbg(dev, "device') say_device (NULL device*"
has_line "$found" "$file:$(line_of 'tcd acpi') say_kin ACPI: *"
has_line "$found" "$file:$(line_of 'tcd address') say_dumps tcd address *"
has_line "$found" "$file:$(line_of 'debug(prefix') say_dumps tcd variable *"
twin=$(line_of 'pr_debug("tcd twin')
has_line "$found" "$file:$twin say_twins tcd twin"
has_line "$found" "$file:$((twin + 1)) say_twins tcd twin"
say interrupt
has_line "$(tracectl dump --json debug.tc_debug)" '*"msg":"tcd interrupt"*"context":"hardirq"*'
check tracectl clear debug.tc_debug
verdict "a record has its site's file, line and function, and its context"

says always '' "$always"
says varying "tcd varying text${NL}tcd varying 305419896" ''
verdict "lines that only look like a site's stay in the log, and a format may vary"

# shellcheck disable=SC2086 # its words are wanted
set -- $pointer
echo 1 > /proc/sys/kernel/kptr_restrict
says pointer "tcd pointer $3 $3 $5" ''
echo 2 > /proc/sys/kernel/kptr_restrict
says pointer "tcd pointer $3 0000000000000000 $5" ''
echo 0 > /proc/sys/kernel/kptr_restrict
verdict "an address shows only where the site prints it as a number"

choose --off
choose --file "tc_debug.c:$twin" --on
says all 'tcd twin' ''
listed=$(tracectl sites --module tc_debug --function say_twins --json)
has_line "$listed" "*\"line\":$twin,*\"on\":true*"
has_line "$listed" "*\"line\":$((twin + 1)),*\"on\":false*"
choose --reset
says all '' ''
verdict "one of two sites with the same format can be chosen"

dyndbg 'module tc_debug func say_formats +p'
choose --on
dyndbg 'module tc_debug +p'
says all "$all" "$all"
dyndbg 'module tc_debug -p'
says all "$all" ''
dyndbg 'module tc_debug func say_twins +p'
choose --off
says all '' "tcd twin${NL}tcd twin"
dyndbg 'module tc_debug -p'
says all '' ''
verdict "a site that is on for the log stays there, whoever switches first"

choose --on
check tracectl set debug.tc_debug --size 1M
say start
for _ in $(seq 40); do
	dyndbg 'module tc_debug func count_up +p'
	dyndbg 'module tc_debug func count_up -p'
done
sleep 0.2
say stop
same "$(seq -f 'tcd count %g' 0 $(($(cat /sys/kernel/debug/tc_debug/counted) - 1)))" \
	"$(recorded debug.tc_debug)"
logged tcd > /dev/null
verdict "no message is missed while the administrator switches the site on and off"

name="a site with the flag d is recorded only while it is printed too"
site='module tc_debug func in_interrupt_say'
if echo "$site +pd" 2> /dev/null > /proc/dynamic_debug/control; then
	says interrupt 'tcd interrupt' 'tcd interrupt'
	dyndbg "$site -p"
	say interrupt
	same '' "$(logged 'tcd|in_interrupt_say')"
	has_line "$(tracectl sites --function in_interrupt_say --json)" '*"on":false*flag d*'
	dyndbg "$site +p"
	choose --on
	dyndbg "$site =_"
	sleep 2
	says interrupt 'tcd interrupt' ''
	verdict "$name"
else
	ktap_test_skip "$name"
fi

must rmmod tc_debug
same 'tcd last line' "$(recorded debug.tc_debug)"
modprobe tc_debug fail=1 2> /dev/null && complain "the module did not fail"
must modprobe tc_debug
same "tcd first line${NL}tcd first line" "$(recorded debug.tc_debug)"
same '' "$(logged tcd)"
must rmmod tc_debug
must modprobe tc_debug dyndbg=+p
same "tcd last line${NL}tcd first line" "$(recorded debug.tc_debug)"
same 'tcd first line' "$(logged tcd)"
verdict "a module is recorded from its first line to its last, and is not pinned"

reload
all=$(echo "$all" | unhashed)
says kprobe "tcd kprobe 5${NL}platform tc_device.0: tcd kprobe 6" ''
verdict "a message from within a kprobe's handler is recorded"

echo 0 > /sys/kernel/debug/kprobes/enabled
say all
found=$(origins)
same "$all" "$(recorded debug.tc_debug | unhashed)"
same '' "$(logged tcd)"
has_line "$found" "$file:$(line_of 'tcd plain') say_formats tcd plain*"
has_line "$found" "$file:0 say_twins tcd twin"
says always '' "$always"
dyndbg 'module tc_debug func in_interrupt_say +p'
says interrupt 'tcd interrupt' 'tcd interrupt'
dyndbg 'module tc_debug -p'
echo 1 > /sys/kernel/debug/kprobes/enabled
verdict "so is every message while kprobes are disarmed"

echo 0 2> /dev/null > /proc/sys/kernel/ftrace_enabled && complain "ftrace was switched off"
echo 0 > /proc/sys/debug/kprobes-optimization
echo '_printk dev_printk_emit :mod:tracechan' > $TRACING/set_ftrace_filter
echo function > $TRACING/current_tracer
says_all_quietly
has_line "$(grep dev_printk_emit $TRACING/trace)" '*dev_printk_emit <-__dynamic_dev_dbg*'
echo nop > $TRACING/current_tracer
echo 1 > /proc/sys/debug/kprobes-optimization
verdict "the function tracer works on the same functions, and ftrace cannot be switched off"

name="so do a kprobe event and function_graph, which changes return addresses"
if [ -e $TRACING/kprobe_events ] && grep -qw function_graph $TRACING/available_tracers; then
	echo 'p:theirs _printk' > $TRACING/kprobe_events
	echo function_graph > $TRACING/current_tracer
	# The calls within tracechan would push the event out of a buffer that it shared with them.
	apart=$TRACING/instances/apart
	mkdir $apart
	echo 1 > $apart/events/kprobes/theirs/enable
	for armed in 0 1; do
		reload
		echo $armed > /sys/kernel/debug/kprobes/enabled
		says_all_quietly
	done
	has_line "$(grep theirs $apart/trace)" '*theirs: (_printk*'
	must rmdir $apart
	echo nop > $TRACING/current_tracer
	verdict "$name"
else
	ktap_test_skip "$name"
fi

dyndbg 'module tc_debug func say_twins +p'
say start
must rmmod tracechan
say all
say stop
same "tcd twin${NL}tcd twin" "$(logged tcd)"
dyndbg 'module tc_debug -p'
verdict "rmmod tracechan lets no message into the log, and leaves the administrator's on"

# Recent kernels no longer let anybody switch it off.
name="while ftrace is off no site is opened, and the listing says why"
if echo 0 2> /dev/null > /proc/sys/kernel/ftrace_enabled; then
	must modprobe tracechan
	tracectl sites --module tc_debug --on > /dev/null 2>&1
	say all
	same '' "$(logged tcd)"
	has_line "$(tracectl sites --module tc_debug --json)" '*"on":false*ftrace cannot hook*'
	has_line "$(tracectl status)" '*dynamic debug is not recorded*'
	echo 1 > /proc/sys/kernel/ftrace_enabled
	choose --on
	says interrupt 'tcd interrupt' ''
	verdict "$name"
	must rmmod tracechan
else
	ktap_test_skip "$name"
fi

must modprobe tracechan max_mem=4M
check tracectl set debug --pending --size 1M
choose --on
say interrupt
has_line "$(tracectl dump --json debug)" '*"channel":"debug",*"tcd interrupt"*"module":"tc_debug"*'
verdict "a module without room for rings of its own is recorded in the shared channel"
ktap_finished
