#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make demo" runs to its end, and shows what the README says that it does.
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

runs_to_its_end() {
	shown=$(timeout 240 make -C "$TC_CHECKOUT" demo 2>&1)
	is $? 0
}

reads_the_hang() {
	has "$shown" 'ending: unexplained reset*soft lockup, cpu: 1*at pktgen_thread_worker'
}

streams_the_driver() {
	has "$shown" 'tracectl stream nic*bytes from 10.0.0.*Now crash the driver'
}

reads_the_crash() {
	has "$shown" 'ending: panic*power: powering down*RIP: 0010:nic_receive'
}

run_cases runs_to_its_end reads_the_hang streams_the_driver reads_the_crash
