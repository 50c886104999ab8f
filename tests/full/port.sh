#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Two of Linux 6.12's drivers, with one line added to their Kbuild files and no other change, beside
# Debian's own builds of them.

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

DRIVERS=(drivers/net/bonding drivers/block/null_blk)
port=${TC_BUILD%/*}/port

compile() {
	local driver

	for driver in "${DRIVERS[@]}"; do
		rm -rf "${port:?}/$driver" && mkdir -p "$port/$driver" &&
			cp "$source/$driver"/* "$port/$driver" || return
		echo "include $TC_BUILD/include/port.mk" >> "$port/$driver/Makefile"
		make -s -j"$(nproc)" -C "$kernel/build" M="$port/$driver" KCFLAGS=-Werror \
			CONFIG_DEBUG_INFO_BTF_MODULES= &&
			strip -g -o "$TC_OUT/${driver##*/}.ko" "$port/$driver"/*.ko || return
	done
}

# shellcheck disable=SC2317 # run_cases calls these
{
	# Addresses differ between two loads.
	plain() {
		sed -E 's/\b[0-9a-f]{16}\b/ADDRESS/g; s/([0-9a-f]{2}:){5}[0-9a-f]{2}/MAC/g'
	}

	# These two give lines of "LEVEL MESSAGE".
	printed() {
		sed -n 's/^\([0-7]\),[^;]*;/\1 /p' "$TC_OUT/$1.kmsg" | plain
	}

	recorded() {
		report "$TC_OUT/$1.image" --json | jq -r 'select(.type == "log") |
			"\({ err: 3, warn: 4, notice: 5, info: 6, debug: 7 }[.level]) \(.msg)"' | plain
	}

	same_messages_as_the_printk_build() {
		local sites

		sites=$(report "$TC_OUT/ported.image" --json |
			jq -s 'map([.file, .line]) | unique | length')
		ktap_print_msg "$(recorded ported | wc -l) records from $sites sites"
		((sites >= 30)) && quietly diff <(printed stock) <(recorded ported)
	}

	the_kernel_log_is_as_it_was() {
		quietly diff <(printed stock | grep -v '^7') <(printed ported)
	}

	one_site_is_switched_by_file_and_line() {
		is "$(report "$TC_OUT/switched.image" --json |
		      jq -r 'select(.level == "debug") | "\(.file | sub(".*/"; "")):\(.line)"' |
		      sort -u)" "$place"
	}
}

source=$(tests/vm/source "${DRIVERS[@]}") && kernel=$(tests/vm/kernel 6.12) || exit
place=bond_main.c:$(sed -n '/"bond_dev=%p slave_dev=%p/=' "$source/${DRIVERS[0]}/bond_main.c")
compile >&2 || ktap_exit_fail_msg "the drivers do not build"
"$TC_CHECKOUT/tests/vm/boot" --quiet --no-build --smp 1 --out "$TC_OUT" -- \
	tests/full/port/workload "$place" >&2 || ktap_exit_fail_msg "the workload failed"

run_cases same_messages_as_the_printk_build the_kernel_log_is_as_it_was \
	one_site_is_switched_by_file_and_line
