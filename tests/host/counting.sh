#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# tests/vm/job counts each way in which a test can fail, and reports a program as it ends.
#
# needs-guests: no
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

export TC_RESULTS=$TC_OUT
# What the kernel's runner prints for the first of two programs.
FIRST='1..2\n# selftests: tracechan: a\n# 1..1\n# ok 1\nok 1 selftests: tracechan: a\n'
SECOND='# selftests: tracechan: b\n'
VERDICT='ok 2 selftests: tracechan: b'

# counts OUTPUT STATUS "PASSED FAILED SKIPPED" [OPTION]
counts() {
	: > "$TC_RESULTS/totals"
	# shellcheck disable=SC2016 # for the inner shell
	printed=$(tests/vm/job "${@:4}" job bash -c 'printf %b "$1"; exit "$2"' - "$1" "$2") &&
		is "$(awk '{ p += $1; f += $2; s += $3 } END { print p, f, s }' "$TC_RESULTS/totals")" "$3"
}

cases_are_counted() {
	counts '1..0 # SKIP\n' 0 '0 0 1' &&
		counts '1..3\nok 1\nok 2 # SKIP\n# why\nnot ok 3\n' 1 '1 1 1' &&
		has "$printed" 'FAIL job: 1 passed, 1 failed, 1 skipped (* s)?    # why?    not ok 3'
}

a_bad_ending_is_a_failure() {
	counts 'ok 1\n' 0 '1 1 0' && counts '1..2\nok 1\n' 0 '1 1 0' &&
		counts '1..1\nok 1\n' 3 '1 1 0' && counts '1..1\nnot ok 1\n' 125 '0 2 0'
}

the_runners_programs_are_counted() {
	counts "$FIRST$SECOND# 1..1\n# ok 1\n$VERDICT\n" 0 '2 0 0' --runner &&
		counts "$FIRST$SECOND$VERDICT # SKIP\n" 0 '1 0 1' --runner &&
		counts "$FIRST$SECOND# 1..1\n# ok 1\nnot $VERDICT # exit=1\n" 0 '2 1 0' --runner
}

a_runner_that_ends_badly_is_a_failure() {
	counts '' 0 '0 1 0' --runner && counts "$FIRST" 0 '1 1 0' --runner &&
		counts "$FIRST$SECOND$VERDICT # SKIP\n" 125 '1 1 1' --runner &&
		counts "$FIRST$SECOND# last words" 124 '1 1 0' --runner &&
		has "$printed" 'FAIL job/b: *last words*timed out'
}

a_program_is_reported_while_the_runner_runs() {
	local line=''

	mkfifo "$TC_OUT/runner"
	{
		# Opened after the job has started, or the job would hold it open too.
		exec 3> "$TC_OUT/runner"
		printf %b "$FIRST" >&3
		read -rt 60 line
		exec 3>&-
		cat > /dev/null
	} < <(tests/vm/job --runner job cat "$TC_OUT/runner")
	has "$line" 'ok   job/a: 1 passed, 0 failed (* s)'
}

run_cases cases_are_counted a_bad_ending_is_a_failure the_runners_programs_are_counted \
	a_runner_that_ends_badly_is_a_failure a_program_is_reported_while_the_runner_runs
