#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What resets left of a flood: whole records from each CPU, no damage and no silent gap.

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

RESETS=${TC_RESETS:-3}
CPUS=2

# shellcheck disable=SC2317 # ktap_test_result calls it
audit() {
	report "${run}flood-$reset.image" --json flood | sed '1{/"ending":"reset"/d}' |
		tests/selftests/install/tracechan/reboot/flood_audit "$CPUS" 2>&1
}

find_runs resets
ktap_set_plan $((${#runs[@]} * RESETS))
for run in "${runs[@]}"; do
	for ((reset = 1; reset <= RESETS; reset++)); do
		ktap_test_result "$(kernel_of "$run"), reset $reset" audit
	done
done
ktap_finished
