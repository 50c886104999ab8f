#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The packages, in a clean Debian system that then boots under systemd and crashes.
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

vm=$TC_CHECKOUT/tests/vm
release=$(< "$("$vm/kernel" 6.1)/release")

packages_build() {
	quietly "$TC_CHECKOUT/debian/make-packages" "$public/debs"
}

lintian_accepts_them() {
	local debs=("$public"/debs/trace{chan-dkms,ctl}_*.deb)

	is ${#debs[@]} 2 && quietly lintian --allow-root --fail-on error,warning "${debs[@]}"
}

they_install_and_the_first_driver_builds() {
	manuals_driver "$public/hello" || return
	quietly "$TC_CHECKOUT/tests/full/system/make-disk" "$TC_OUT/disk" packages \
		"$public"/{debs,hello}
}

the_system_boots_twice() {
	quietly "$vm/boot" --kernel 6.1 --reboots --timeout 900 --out "$TC_OUT/guest" \
		--append "memmap=16M\$0x30000000" --disk "$TC_OUT/disk" -- /sbin/init
}

journalctl_filters_by_channel() {
	is "$(jq -r '[.MESSAGE, .PRIORITY, .TRACECHAN_GROUP, .CODE_FUNC] | join("|")' \
		"$TC_OUT/guest/hello.json")" 'hello: up with 2 CPUs|6|power|hello_init'
}

the_journal_has_fields() {
	has "$(jq -r '[.TRACECHAN_TYPE, .TRACECHAN_FIELD_USED, .TRACECHAN_FIELD_FREE] | join("|")' \
		"$TC_OUT/guest/decision.json")" 'decision|[1-9]*|[0-9]'
}

hostile_text_stays_text_in_the_journal() {
	is "$(jq -r .MESSAGE "$TC_OUT/guest/mark.json")" 'messages: a\nPRIORITY=0\x1b[2J"\xff'
}

the_crash_is_on_disk_once() {
	is "$(cd "$TC_OUT/guest/saved" && echo *)" crash.1 &&
		has "$(report "$TC_OUT/guest/saved/crash.1")" \
			'panic: sysrq triggered crash*hello info power: up with 2 CPUs' &&
		has "$(< "$TC_OUT/guest/save.log")" \
			"saved /var/lib/tracechan/crash.1: Linux $release, * panic: sysrq*Started*Started" &&
		is "$(grep -c ^saved "$TC_OUT/guest/save.log")" 1
}

"$vm/need" lintian
run_cases packages_build lintian_accepts_them they_install_and_the_first_driver_builds \
	the_system_boots_twice journalctl_filters_by_channel the_journal_has_fields \
	hostile_text_stays_text_in_the_journal the_crash_is_on_disk_once
