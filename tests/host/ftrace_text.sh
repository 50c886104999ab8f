#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Away from the machine that panicked, its tracepoints read as they did in its ftrace.
#
# part: sources
# shellcheck disable=SC2317 # ktap_test_result calls them

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

# The comparison would mean little if the workload had missed these.
NEEDED=(block:block_rq_{issue,complete} ext4:ext4_{da_write_begin,mballoc_alloc,sync_file_enter}
	jbd2:jbd2_run_stats scsi:scsi_dispatch_cmd_start sched:sched_{switch,waking,process_exec}
	net:{net_dev_xmit,netif_rx} skb:kfree_skb tcp:tcp_probe sock:inet_sock_set_state)

all_are_the_same() {
	report "${run}image" --json |
		tests/host/lib/compare-ftrace "${run}ftrace.gz" > "$public/verdicts" || return
	awk '/^same/ { events++; records += $3; next } { print "# " $0; failed = 1 }
	     END { print "# " events " events are the same, in " records " records"; exit failed }' \
		"$public/verdicts"
}

the_workload_was_seen() {
	local name

	for name in "${NEEDED[@]}"; do
		has "$(< "$public/verdicts")" " $name [1-9]" || return
	done
}

# The slices of a CPU follow each other, and only one before its first switch is unknown.
export_has_the_cpus() {
	is "$(tracectl export "${run}image" | jq -c '[.traceEvents[] | select(.cat == "cpu")] |
		group_by(.args.cpu) | map(. as $all | [
			any(.name == "twin-begin" or .name == "taskset" or .name == "sh"),
			all(.[1:][]; .args.type == "task"),
			all(range(1; length); $all[. - 1].ts + $all[. - 1].dur < $all[.].ts + 0.001)
		]) | unique')" "[[true,true,true]]"
}

find_runs tracepoint_text
ktap_set_plan $((3 * ${#runs[@]}))
for run in "${runs[@]}"; do
	for name in all_are_the_same the_workload_was_seen export_has_the_cpus; do
		ktap_test_result "$(kernel_of "$run"): ${name//_/ }" "$name"
	done
done
ktap_finished
