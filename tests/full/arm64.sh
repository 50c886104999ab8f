#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# On arm64, with RAM that the device tree reserves, a driver logs and crashes. The host reads it.
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"
# shellcheck source=../vm/arm64.sh
. "$TC_CHECKOUT/tests/vm/arm64.sh"

builds() {
	quietly arm64_build test-modules TEST_MODULES=tc_hang W=1 &&
		cp "$TC_BUILD"/../arm64/{kmod/{tracechan,samples/tracechan_sample},tests/modules/tc_hang}.ko \
			"$TC_OUT"
}

make_device_tree() {
	"${arm64_machine[@]}" -smp 3 -machine "dumpdtb=$public/stock.dtb" && {
		dtc -q -O dts "$public/stock.dtb"
		echo '/ { reserved-memory { #address-cells = <2>; #size-cells = <2>; ranges;
			tracechan@58000000 { reg = <0 0x58000000 0 0x900000>; }; }; };'
	} | dtc -q -o "$public/reserved.dtb"
}

crashes_and_reboots() {
	quietly make_device_tree &&
		quietly arm64_run "$TC_OUT" tests/full/arm64/crash -smp 3 -dtb "$public/reserved.dtb" &&
		has "$(< "$TC_OUT/info")" 'ending: panic: Oops: Fatal exception*kernel: * aarch64'
}

the_host_reads_what_the_guest_did() {
	local records

	records=$(report "$TC_OUT/image" nic.card | grep '^\[')
	has "$records" 'bytes from 10.0.0.*end poll, duration*send failed, error: -EAGAIN' &&
		has "$records" "$(grep '^\[' "$TC_OUT/live.log" | sed 's/[][\\*?]/\\&/g')" &&
		is "$(report "$TC_OUT/image" | grep '^\[')" "$(grep '^\[' "$TC_OUT/log")"
}

the_crash_has_its_stack_and_open_scope() {
	has "$(report "$TC_OUT/image")" \
		'powering down*exceptions err oops: *at nic_receive+0x*scopes still open*nic.card: poll'
}

# It has no NMI, so a CPU whose interrupts are off is known only by its task.
the_panic_has_the_cpus_and_the_blocked_tasks() {
	local threads

	threads=$(tracectl threads "$TC_OUT/image")
	has "$threads" '# CPU 2 did not answer' &&
		has "$threads" 'unpreemptible-*: R (running) on CPU 1?    at stuck_unpreemptible+*at kthread+' &&
		has "$threads" 'without_irqs-*: R (running) on CPU 2?    (no stack: its CPU did not answer)' &&
		has "$threads" 'blocked-*: D (disk sleep), for up to *at stuck_blocked+*at kthread+' &&
		has "$(report "$TC_OUT/image" exceptions)" 'hung task, *task blocked-*at stuck_blocked+'
}

run_cases builds crashes_and_reboots the_host_reads_what_the_guest_did \
	the_crash_has_its_stack_and_open_scope the_panic_has_the_cpus_and_the_blocked_tasks
