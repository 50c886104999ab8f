#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The units under a real systemd, whose journal has a low rate limit.
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

vm=$TC_CHECKOUT/tests/vm
guest=$TC_OUT/guest

the_disk_is_made() {
	local build

	build=$("$vm/build" 6.1) &&
		quietly make -C "$build" install-tracectl PREFIX=/usr DESTDIR="$public/installed" &&
		quietly "$TC_CHECKOUT/tests/full/system/make-disk" "$TC_OUT/disk" journal \
			"$public/installed" "$build"/.guest/lib/modules/*/extra/{tracechan,tc_driver}.ko
}

the_system_boots_twice() {
	quietly "$vm/boot" --kernel 6.1 --no-build --reboots --timeout 2400 --out "$guest" \
		--disk "$TC_OUT/disk" -- /sbin/init && rm "$TC_OUT/disk"
}

# The state of each unit, and how often it has been restarted.
states() {
	paste -sd '|' "$guest/$1"
}

# audit CHANNEL: prints how many records came and how many were counted, if each has its place.
audit() {
	awk '
	$2 == "n=" came + lost		{ came++; next }
	/ records? lost /		{ lost += $2; next }
					{ print "line " NR " is out of place: " $0; exit }
	END				{ print came + 0, lost + 0 }' "$guest/$1"
}

without_a_module_the_units_are_skipped() {
	is "$(states without-module)" 'inactive 0|inactive 0' && is "$(< "$guest/failed")" ''
}

they_start_with_a_module_that_is_loaded_or_installed() {
	is "$(states with-insmod)" 'active 0|active 0' &&
		is "$(states installed)" 'active 0|active 0' && is "$(< "$guest/cycles")" ''
}

the_rate_limit_holds_for_other_units() {
	local count

	count=$(< "$guest/chatter") && echo "# $count of 2000" && ((count > 0 && count < 500))
}

a_burst_arrives_once_through_restarts_and_kills() {
	echo "# the last disturbance came after $(< "$guest/last-disturbance")"
	is "$(audit nic)" '200000 0' && ! grep -q n=199999 "$guest/last-disturbance"
}

what_a_small_ring_loses_is_counted_once() {
	local came lost

	read -r came lost < <(audit usb)
	echo "# $came $lost"
	is "$((came + lost))" 200000 && ((came && lost))
}

they_restart_after_a_failure_without_a_storm() {
	local restarts

	is "$(states killed)" 'active 1|active 1' && has "$(states failing)" 'active *|active *' ||
		return
	while read -r _ restarts; do
		((restarts >= 1 && restarts <= $(< "$guest/failing-seconds") / 10 + 1)) || return
	done < "$guest/failing"
}

nothing_is_missed_before_the_start_over_a_reload_or_at_shutdown() {
	is "$(audit ping)" '5400 0' && has "$(< "$guest/modules")" 'load*tc_driver'
}

run_cases the_disk_is_made the_system_boots_twice without_a_module_the_units_are_skipped \
	they_start_with_a_module_that_is_loaded_or_installed the_rate_limit_holds_for_other_units \
	a_burst_arrives_once_through_restarts_and_kills what_a_small_ring_loses_is_counted_once \
	they_restart_after_a_failure_without_a_storm \
	nothing_is_missed_before_the_start_over_a_reload_or_at_shutdown
