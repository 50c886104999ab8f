#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The module and the test modules build without a warning against the other kernels that Debian
# serves today. A kernel that is too old gets a clear refusal.
# shellcheck disable=SC2317 # ktap_test_result calls it

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

vm=$TC_CHECKOUT/tests/vm

# These suites have no such kernel, so the version is given to make.
refuses() {
	has "$(TRACECHAN_BUILD_TAG=${TRACECHAN_BUILD_TAG-}lint "$vm/build" 6.1 module \
		VERSION="$1" PATCHLEVEL="$2" 2>&1)" 'tracechan needs Linux 6.1 or later'
}

mapfile -t kernels < <("$vm/kernel" --list-headers)
((${#kernels[@]})) || ktap_exit_fail_msg "the mirror lists no headers"

ktap_set_plan $((${#kernels[@]} + 2))
for kernel in "${kernels[@]}"; do
	ktap_test_result "${kernel//_/ }" quietly "$vm/build" "$kernel" test-modules KCFLAGS=-Werror
done
ktap_test_result "Linux 5.15 is refused" refuses 5 15
ktap_test_result "Linux 6.0 is refused" refuses 6 0
ktap_finished
