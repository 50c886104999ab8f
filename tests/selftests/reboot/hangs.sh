#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Each kind of hang is recorded with the task that is stuck, and a live image has the blocked tasks.
# stock_hangs.sh does without a test module, and final_state.sh has the panics.
#
# vm: --smp 2 --append "preempt=full rcupdate.rcu_expedited=0 rcupdate.rcu_normal_after_boot=0"
# part: sources
# quick-kernel: none
# shellcheck shell=dash
# shellcheck disable=SC2317 # stall calls the functions that wait

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/hangs.sh
. "${0%/*}/lib/hangs.sh"

SYSCTL=/proc/sys/kernel
RCU=/sys/module/rcupdate/parameters
HUNG='.name == "hung task" and .groups == ["hung"] and .about.comm == "blocked"'
STALL='.name == "RCU stall" and .groups == ["stall"] and .fields.stalled > 2e9'
HARD='.name == "hard lockup" and .groups == ["lockup"] and .fields.cpu == 1 and
	.about.comm == "without_irqs" and top == "stuck_without_irqs" and stack("kthread")'

# Nothing may ask a CPU whose interrupts are off to flush its TLB, so this starts no process.
pause() {
	local now end rest

	read -r now rest < /proc/uptime
	end=$((${now%.*} + $1))
	while read -r now rest < /proc/uptime && [ "${now%.*}" -lt "$end" ]; do :; done
}

expedite_and_pause() {
	hang expedite
	pause "$1"
}

# stall HOW WAIT: a thread spins on CPU 1, while the function WAIT gives RCU time to report it.
stall() {
	must tracectl clear exceptions
	tolerate 'rcu_.* stall'
	hang spin "$1" 1
	"$2" 6
	hang release
	json=$(tracectl dump exceptions --json)
}

# stall_until CONDITION HOW WAIT: for a kind of report that RCU gives only most of the time.
stall_until() {
	for _ in 1 2 3 4; do
		stall "$2" "$3"
		! holds "$json" "$1" || break
	done
	has "$json" "$1"
}

plan 11
stay_on_cpu_0
echo 0 > $SYSCTL/hung_task_warnings
must modprobe loop
must modprobe tracechan
must modprobe tc_hang
must modprobe dummy
must rmmod dummy

hang block 3
sleep 1
must tracectl dump -o /tmp/live
json=$(tracectl threads --json /tmp/live)
has "$json" '.type == "snapshot" and .blocked >= 3 and .cpus == 0 and .complete and (.final | not)'
has "$json" '.comm == "blocked" and .state == "D" and top == "stuck_blocked" and
	.blocked_ns > 1e9 and .blocked_ns < 60e9'
has_line "$(tracectl threads /tmp/live)" 'blocked-*: D (disk sleep), for up to * s'
verdict "a live image has the blocked tasks"

build_id=$(tail -c 20 /sys/module/loop/notes/.note.gnu.build-id | od -An -tx1 | tr -d ' \n')
has "$json" ".type == \"run\" and .command_line == \"$(cat /proc/cmdline)\" and
	.taint == $(cat $SYSCTL/tainted) and (.build_id | length) == 40 and
	([.modules[].name] | sort) == ($(cut -d' ' -f1 /proc/modules | jq -Rn '[inputs]') | sort) and
	any(.modules[]; . == {name: \"loop\", build_id: \"$build_id\", taint_flags: \"\"}) and
	any(.modules[]; .name == \"tc_hang\" and (.taint_flags | contains(\"O\")))"
text=$(tracectl report --by-channel /tmp/live)
has_line "$text" "# command line: $(cat /proc/cmdline)"
has_line "$text" "# taint: *O* ($(cat $SYSCTL/tainted))"
has_line "$text" '# modules:* tc_hang(O*'
verdict "and the command line, the taint and the modules"

hang release
hang fill
hang block 1
echo 1 > $SYSCTL/hung_task_timeout_secs
await "$HUNG and top == \"stuck_blocked\" and .fields.blocked >= 1e9"
first=$(printf '%s\n' "$json" | jq -s "map(select($HUNG))[0].ts_ns")
verdict "a hung task has its own stack, with the table of stacks full"

# The detector stays on one CPU, so that it is the first record's ring that overflows.
cpu=$(printf '%s\n' "$json" | jq -s "map(select($HUNG))[0].cpu")
must taskset -pc "$cpu" "$(pgrep -x khungtaskd)" > /dev/null
hang block 400
await '.type == "lost"'
echo 0 > $SYSCTL/hung_task_timeout_secs
has "$json" "$HUNG and .ts_ns == $first and top == \"stuck_blocked\""
lacks "$json" '.stack_lost'
hang release
verdict "the first hang outlasts a storm of them"

echo 3 > $RCU/rcu_cpu_stall_timeout
echo 3000 > $RCU/rcu_exp_cpu_stall_timeout
echo 0 > $SYSCTL/timer_migration
rcu_thread=$(pgrep -x 'rcu_preempt|rcu_sched')
must taskset -p 2 "$rcu_thread" > /dev/null
stall_until "$STALL and .fields.kind == \"starved\" and .fields.cpu == 1 and
	top == \"stuck_without_irqs\"" without_irqs pause
verdict "a stall that starves RCU's own thread has the stack of the CPU that it waits for"

must taskset -p 1 "$rcu_thread" > /dev/null
other="$STALL and .cpu == 0 and .fields.cpu == 1 and .about.comm == \"without_irqs\" and
	top == \"stuck_without_irqs\""
stall_until "$other and .fields.kind == \"normal\"" without_irqs expedite_and_pause
expedited="$other and .fields.kind == \"expedited\""
holds "$json" "$expedited" || stall_until "$expedited" without_irqs expedite_and_pause
verdict "a stall that another CPU detects has the stack of the CPU whose interrupts are off"

# The other CPU sleeps, but may still happen to notice first.
stall_until "$STALL and .cpu == 1" unpreemptible sleep
has "$json" "$STALL and .cpu == 1 and .about.comm == \"unpreemptible\" and
	stack(\"stuck_unpreemptible\") and (stack(\"rcu_sched_clock_irq\") | not)"
verdict "a stall that the CPU detects itself has the interrupted stack"

taskset 2 sh -c 'while :; do :; done' &
stall_until "$STALL and .about.comm == \"reader\" and stack(\"stuck_reader\")" reader pause
kill $!
verdict "a stall has the stack of a preempted reader"

stall_until "$STALL and .about.comm == \"in_nmi\" and .fields.state == \"no answer\" and
	.frames == null" in_nmi pause
verdict "a stall of a CPU that does not answer names its task"
echo 60 > $RCU/rcu_cpu_stall_timeout

must tracectl clear exceptions
tolerate 'hard LOCKUP'
hang spin without_irqs 1
hang watchdog 1
hang release
has "$(tracectl dump exceptions --json)" "$HARD and .cpu == 1 and .context == \"nmi\""
verdict "the NMI watchdog's hard lockup has the interrupted stack"

if grep -qw watchdog_hardlockup_check /proc/kallsyms; then
	must tracectl clear exceptions
	# The detector reports a CPU again only after its timer has run.
	sleep 5
	hang spin without_irqs 1
	hang buddy 1
	hang release
	has "$(tracectl dump exceptions --json)" "$HARD and .cpu == 0"
	verdict "the buddy detector's hard lockup has the other CPU's stack"
else
	ktap_test_skip "this kernel has no buddy detector"
fi
must rmmod tc_hang tracechan
ktap_finished
