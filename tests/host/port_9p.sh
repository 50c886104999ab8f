#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Linux 6.12's 9p client, unchanged but for a forced header, records what its own printk prints.
# It takes the place of the stock modules, so the guest's root is on it too.
#
# needs-guests: no

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

build=${TC_BUILD%/*}/6.12
port=${TC_BUILD%/*}/9p
if [[ ! -d $TC_RESULTS/6.12 && $TC_BUILD != "$build" ]]; then
	ktap_skip_all "only for 6.12"
	exit 0
fi

# 9p's prefix, made from a record's origin, and the escapes of /dev/kmsg.
# shellcheck disable=SC2016 # jq's interpolation
AS_KMSG='if .type != "log" then error("not a record: \(.)")
	elif .groups == ["protocol"] then "(\("0000000\(.pid)"[-8:])) "
	else "-- \(.function) (\(.pid)): " end + .msg |
	"9pnet: " + (split("\n") | join("\\x0a") | split("\t") | join("\\x09"))'

# The transport for USB gadgets is only compiled: the kernel lacks what it would link with.
compile() {
	local kbuild=(make -s -j"$(nproc)" -C "$kernel/build" M="$port" TRACECHAN="$build"
		KBUILD_EXTRA_SYMBOLS="$build/Module.symvers" CONFIG_DEBUG_INFO_BTF_MODULES=
		CONFIG_NET_9P_XEN= KCFLAGS=-Werror)

	# kbuild does not notice that the versions of tracechan's symbols have changed.
	rm -f "$port/Module.symvers"
	rsync -a "$build"/tests/modules/9p/ "$source"/./{net,fs} --exclude '/*.o' "$port" &&
		"${kbuild[@]}" modules && "${kbuild[@]}" CONFIG_NET_9P_USBG=m net/9p/trans_usbg.o
}

# A later archive's files replace an earlier one's.
make_initrd() (
	mkdir "$public/modules" && cd "$public" || exit
	strip -g -o modules/00-tracechan.ko "$build/kmod/tracechan.ko"
	cp "$port/p9_trace.ko" modules/01-p9_trace.ko
	for stock in $(cpio --quiet -t 'modules/*-9p*' < "$kernel/initrd"); do
		cp "$port"/*/9p/"${stock#*-}" "$stock" || exit
	done
	find modules | cpio --quiet -o -H newc -R 0:0 | cat "$kernel/initrd" - > initrd
)

# shellcheck disable=SC2317 # ktap_test_result calls these
{
	all_sites_are_compiled() {
		local written compiled

		written=$(cat "$source"/{net,fs}/9p/*.c | grep -cw p9_debug)
		compiled=$(for file in "$source"/{net,fs}/9p/*.c; do
			object=$port${file#"$source"}
			! grep -qw p9_debug "$file" || nm "${object%.c}.o"
		done | grep -c ' __tchan_site\.')
		ktap_print_msg "$written call sites in the source, $compiled in the objects"
		# One is only for kernels without CONFIG_9P_FS_POSIX_ACL.
		((written > 200 && compiled == written - 1))
	}

	messages_are_the_same() {
		jq -r "$AS_KMSG" "$TC_OUT/json" > "$TC_OUT/recorded" &&
			sed -n 's/^5,[^;]*;\(9pnet: \)/\1/p' "$TC_OUT/kmsg" |
			diff - "$TC_OUT/recorded" | head -n 20 | sed 's/^/# /'
	}

	many_sites_have_run() {
		local records sites

		records=$(wc -l < "$TC_OUT/json")
		sites=$(jq -s 'map([.file, .line]) | unique | length' "$TC_OUT/json")
		ktap_print_msg "$records records from $sites sites"
		((records >= 1000 && sites >= 70))
	}
}

source=$(tests/vm/source) && kernel=$(tests/vm/kernel 6.12) || exit
compile >&2 || ktap_exit_fail_msg "9p does not build"
make_initrd || ktap_exit_fail_msg "cannot make the initrd"
"$TC_CHECKOUT/tests/vm/boot" --quiet --no-build --smp 1 --append log_buf_len=8M --out "$TC_OUT" \
	--initrd "$public/initrd" -- tests/modules/9p/workload >&2 ||
	ktap_exit_fail_msg "the workload failed"
report "$TC_OUT/image" --json > "$TC_OUT/json"

ktap_set_plan 3
ktap_test_result "every call site is compiled" all_sites_are_compiled
ktap_test_result "the same messages as printk" messages_are_the_same
ktap_test_result "many sites have run" many_sites_have_run
ktap_finished
