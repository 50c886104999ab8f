#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# With every tracepoint on in tracechan and in ftrace, each one that fires has the same number of
# records in both, and no text of tracectl's differs from ftrace's. Some have only member=value.
# shellcheck disable=SC2317 # ktap_test_result calls it

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

tracers_agree() {
	local out=$TC_OUT/$1

	quietly "$TC_CHECKOUT/tests/vm/boot" --kernel "$1" --mem 3G --timeout 2400 --out "$out" -- \
		tests/full/every_event/guest &&
		tracectl report "$out/image" --json |
		tests/host/lib/compare-ftrace "$out/ftrace.gz" > "$out/verdicts" || return
	grep -v ^same "$out/verdicts" | cut -c -300 | sed 's/^/# /'
	echo "# $(grep -c ^same "$out/verdicts") of $(grep -c '^[a-z]' "$out/verdicts") are the same"
	! grep -qE '^(count|text) ' "$out/verdicts" && (($(grep -c ^same "$out/verdicts") > 200))
}

ktap_set_plan 3
for kernel in 6.1 6.12 newest; do
	ktap_test_result "$kernel" tracers_agree "$kernel"
done
ktap_finished
