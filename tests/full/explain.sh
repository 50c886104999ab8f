#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "tracectl explain" on each failure of explain/failures. Every one is caused on 6.1, and twice on
# 6.12 with the kernel at a random address.
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

SCREEN_LINES=50
rounds=(6.12-first 6.12-second 6.1)
names=()
declare -A causes functions
while read -r name cause function; do
	names+=("$name")
	causes[$name]=$cause functions[$name]=$function
done < <(grep -v '^#' tests/full/explain/failures)

# cause_all ROUND OPTION...
cause_all() {
	# shellcheck disable=SC2016 # the kernel's syntax
	"$TC_CHECKOUT/tests/vm/boot" --quiet --no-build --kernel "${1%-*}" --out "$TC_OUT/$1" "${@:2}" \
		--reboots --timeout 3000 --mem 512M \
		--append 'memmap=16M$0x8000000 tracechan.mem_address=0x8000000' \
		--append tracechan.mem_size=16M -- tests/full/explain/guest "${names[@]}" >&2
}

# ask ROUND FAILURE FILTER OPTION...: about the explanation.
ask() {
	tracectl explain "$TC_OUT/$1/$2.tchan" --json "${@:4}" | head -n 1 | jq -r "$3"
}

# shows FAILURE PATTERN...: in each round.
shows() {
	local round page pattern

	for round in "${rounds[@]}"; do
		page=$(tracectl explain "$TC_OUT/$round/$1.tchan") || return
		for pattern in "${@:2}"; do
			has "$page" "$pattern" || return
		done
	done
}

# for_all FUNCTION: calls it with each round and each failure.
for_all() {
	local round name status=0

	for round in "${rounds[@]}"; do
		for name in "${names[@]}"; do
			"$1" "$round" "$name" && continue
			ktap_print_msg "that was $name in $round"
			status=1
		done
	done
	return "$status"
}

has_right_verdict() {
	local function

	function=$(ask "$1" "$2" '.function // "-"')
	is "$(ask "$1" "$2" '"\(.type) \(.cause)"')" "explanation ${causes[$2]}" &&
		has "|${functions[$2]}|" "|$function|" || return
	case $2:$function in
	*:-)		is "$(ask "$1" "$2" .module)" null ;;
	watchdog:*)	is "$(ask "$1" "$2" .module)" tc_hang ;;
	*)		is "$(ask "$1" "$2" .module)" tc_bugs ;;
	esac
}

each_has_the_right_cause_and_function() {
	for_all has_right_verdict
}

# signatures ROUND
signatures() {
	local name

	for name in "${names[@]}"; do
		echo "$(ask "$1" "$name" .signature) $name"
	done
}

the_kernel_was_at_other_addresses() {
	local round

	for round in "${rounds[@]::2}"; do
		(($(grep -ao 'Kernel Offset: 0x[0-9a-f]*' "$TC_OUT/$round/console.log" |
		    sort -u | wc -l) > 10)) || return
	done
}

signatures_are_equal_across_boots() {
	quietly diff <(signatures 6.12-first) <(signatures 6.12-second)
}

signatures_differ_between_bugs() {
	local round

	for round in "${rounds[@]}"; do
		is "$(signatures "$round" | sort | uniq -Dw16)" '' &&
			is "$(signatures "$round" | grep -vE '^[0-9a-f]{16} ')" '' || return
	done
}

is_logged() {
	has "$(cat "$TC_OUT/$1/$2.log")" "cause ${causes[$2]}*signature $(ask "$1" "$2" .signature)"
}

save_logs_the_cause_and_the_signature() {
	for_all is_logged
}

fits() {
	(($(tracectl explain "$TC_OUT/$1/$2.tchan" | wc -l) <= SCREEN_LINES))
}

each_fits_on_a_screen() {
	for_all fits
}

an_oops_comes_with_its_lead_up() {
	shows null_pointer 'Cause: *oops: BUG: kernel NULL pointer*Ending: *panic: Fatal exception' \
		'Open scopes*bugs: submit, open for' 'Last errors*queue 3 is gone' \
		'Last decisions*submit anyway' 'tc_bugs loaded * earlier' 'CPUs*0: *1: null_pointer' \
		'Not known*--debug-dir'
}

debug_files_give_the_line_and_the_variables() {
	local line filter='.line, (.variables[] | select(.parameter) | "\(.name)=\(.value)")'

	line=$(sed -n '/READ_ONCE(queue->depth)/=' tests/modules/tc_bugs.c)
	is "$(ask 6.12-first null_pointer "$filter" --debug-dir tests/modules | xargs)" \
		"$line queue=NULL budget=-5 mode=QUEUE_BUSY"
}

a_chain_leads_to_the_holder() {
	shows chain 'wants_a-* for mutex lock_a (with 3 more), held by reads_table-' \
		'reads_table-* for rwsem table_sem, held by awaits_reply-' \
		'Blocked tasks*wants_a-* and 3 more' 'awaits_reply-* bugs: request, open for'
}

a_deadlock_goes_through_a_work_item() {
	shows work 'for the work item poll_work, run by kworker' \
		'waits in poll_work * for mutex lock_a, held by stops_polling-'
}

what_is_not_known_comes_with_a_command() {
	shows reset 'Last records*before 3' 'Not known*Next time: tracectl apply hangs' &&
		shows suspended 'I/O that does not complete' 'Next time: tracectl apply storage' &&
		shows frozen 'frozen file system ram0' 'fsfreeze --unfreeze'
}

"$TC_CHECKOUT/tests/vm/need" dmsetup && "$TC_CHECKOUT/tests/vm/build" 6.1 > /dev/null || exit
{ cause_all 6.12-first --kaslr && cause_all 6.12-second --kaslr && cause_all 6.1; } ||
	ktap_exit_fail_msg "the failures did not go as planned"

run_cases each_has_the_right_cause_and_function the_kernel_was_at_other_addresses \
	signatures_are_equal_across_boots signatures_differ_between_bugs \
	save_logs_the_cause_and_the_signature each_fits_on_a_screen an_oops_comes_with_its_lead_up \
	debug_files_give_the_line_and_the_variables a_chain_leads_to_the_holder \
	a_deadlock_goes_through_a_work_item what_is_not_known_comes_with_a_command
