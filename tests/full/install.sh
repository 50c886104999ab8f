#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make install" from a clone of what is committed gives a recorder that works.
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=../host/lib/host.sh
. "${0%/*}/../host/lib/host.sh"

kernel=$("$TC_CHECKOUT/tests/vm/kernel" 6.12)
clone=$TC_OUT/clone
root="$TC_OUT/a root"
make=(make -j"$(nproc)" -C "$clone" KDIR="$kernel/build" CONFIG_DEBUG_INFO_BTF_MODULES=
      DESTDIR="$root" PREFIX=/opt/tc)

installs() {
	quietly git clone "file://$TC_CHECKOUT" "$clone" && quietly "${make[@]}" install &&
		has "$(< "$root/opt/tc/lib/systemd/system/tracechan-save.service")" \
			'ExecStart=/opt/tc/bin/tracectl save' &&
		[[ -s $root/opt/tc/include/tracechan/linux/tracechan.h ]]
}

records_and_reads() {
	# shellcheck disable=SC2016 # for the guest
	has "$("$TC_CHECKOUT/tests/vm/boot" --quiet --no-build --out "$TC_OUT/guest" -- bash -ec '
		mount --bind "$1/lib/modules" /lib/modules
		depmod 2> /dev/null
		ln -s "$1/opt/tc" /opt/tc
		PATH=$1/opt/tc/bin:/usr/sbin:/usr/bin
		tracectl apply hangs
		tracectl set nic rx --level debug --pending
		insmod "$2/kmod/samples/tracechan_sample.ko"
		tracectl stream nic | head -n 2' - "$root" "$clone" 2>&1)" \
		'nic.card info rx: q=* bytes from 10.0.0.'
}

uninstalls() {
	quietly "${make[@]}" uninstall && is "$(find "$root" ! -type d)" ''
}

tracectl_builds_without_kernel_headers() {
	quietly make -C "$clone/tools/tracectl" clean &&
		quietly make -j"$(nproc)" -C "$clone" KDIR=/none DESTDIR="$root" install-tracectl &&
		has "$("$root/usr/local/bin/tracectl" report tests/data/format-1.image)" 'last words'
}

run_cases installs records_and_reads uninstalls tracectl_builds_without_kernel_headers
