#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The debug messages of stock drivers and of built-in code match what the kernel prints for them,
# while its log stays quiet, and survive a panic. Each workload runs first without tracechan.
#
# The guests' CPU cannot run the AVX code of raid6, which btrfs needs.
#
# vm: --device bochs-display --append "log_buf_len=4M memmap=32M$0x10000000 clearcpuid=avx,avx2"
# kernels: 6.1 6.12 newest rt
# part: sources
# quick-kernel: none

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/debug.sh
. "${0%/*}/lib/debug.sh"

DRM_DEBUG=/sys/module/drm/parameters/debug

load() {
	must modprobe tracechan mem_address=0x10000000 mem_size=32M
	dmesg -C
}

# Prints the lines at the debug level since the last call.
debug_logged() {
	dmesg -t --level debug
	dmesg -C
}

# Addresses and process ids differ between two runs, and so does the order of work items.
comparable() {
	sed -E 's/[0-9a-f]{16}/ADDRESS/g; s/pid ?= ?[0-9]+/pid/; s/^ +//' | sort
}

# How often the console redraws the display depends on timing, as does whether a timer is late.
kinds() {
	grep -F '[drm:' | grep -v 'vblank timer overrun$' | comparable | sed -E 's/[0-9]+/N/g' |
		sort -u
}

# The root hub is idle once it has been suspended.
use_usb() {
	must modprobe dummy_hcd "$@"
	for _ in $(seq 100); do
		read -r state < /sys/bus/usb/devices/usb1/power/runtime_status
		[ "$state" != suspended ] || break
		sleep 0.1
	done
	must rmmod dummy_hcd
}

use_driver_core() {
	must modprobe tc_debug
	must rmmod tc_debug
}

use_vgem() {
	must modprobe vgem
	must [ -c /dev/dri/card0 ]
	true < /dev/dri/card0
	must rmmod vgem
}

use_bochs() {
	must modprobe bochs
	must rmmod bochs
}

unload_drm() {
	for _ in 1 2 3 4; do
		# shellcheck disable=SC2046 # a list of names
		rmmod $(ls /sys/module/drm/holders) drm 2> /dev/null && return
	done
	check [ ! -d /sys/module/drm ]
}

choose() {
	tracectl sites "$@" > /dev/null 2> /tmp/said || complain "$(cat /tmp/said)"
}

plan 9
if [ "$TC_BOOT" = 2 ]; then
	load
	for channel in usbcore dummy_hcd drm; do
		same "$(cat "$TC_OUT/$channel")" \
			"$(tracectl dump --previous --json debug.$channel | jq -r '.msg // empty')"
	done
	has_line "$(tracectl dump --previous --json debug.usbcore)" \
		'*"file":"drivers/usb/core/hub.c","line":[1-9]*"module":"usbcore"*'
	verdict "they survive a panic"

	must modprobe btrfs
	tracectl sites --module btrfs --on > /dev/null 2>&1
	tracectl sites --module btrfs --json > /tmp/sites
	has_line "$(cat /tmp/sites)" '*"on":false*writes to the kernel log by itself*'
	same '' "$(jq 'select(.on) | .format | select(startswith("BTRFS") | not)' /tmp/sites)"
	choose --reset
	verdict "a site that prints by other means is listed with that obstacle"

	must modprobe tc_debug
	exec 4> /sys/kernel/debug/tc_debug/command
	must mount -t securityfs securityfs /sys/kernel/security
	echo integrity > /sys/kernel/security/lockdown
	must mount -t tmpfs tmpfs /proc/dynamic_debug
	choose --module tc_debug --on
	echo interrupt >&4
	same 'tcd interrupt' "$(recorded debug.tc_debug)"
	verdict "sites are found under lockdown, whatever is mounted over the control file"
	ktap_finished
fi

must modprobe -a usbcore udc-core drm
dyndbg 'module usbcore +p'
dmesg -C
use_usb dyndbg=+p
usb=$(debug_logged | comparable)
at_least 20 "$usb"
dyndbg 'module usbcore -p; file drivers/base/dd.c +p; file drivers/base/bus.c +p'
use_driver_core
core=$(debug_logged | comparable)
at_least 2 "$core"
dyndbg 'file drivers/base/* -p'
# With the category "state", drm.debug would also run code that dumps each atomic state.
echo 0x3bf > $DRM_DEBUG
use_vgem
vgem=$(debug_logged | comparable)
at_least 10 "$vgem"
use_bochs
bochs=$(debug_logged | kinds)
at_least 30 "$bochs"
echo 0 > $DRM_DEBUG

load
choose --module usbcore,dummy_hcd --on
use_usb
same "$usb" "$(recorded debug.usbcore debug.dummy_hcd | comparable)"
same '' "$(debug_logged)"
choose --reset
verdict "usbcore and dummy_hcd"

choose --file drivers/base/dd.c,drivers/base/bus.c --on
use_driver_core
same "$core" "$(recorded debug.dd debug.bus | comparable)"
same '' "$(debug_logged)"
choose --reset
verdict "the driver core, which is built in"

check tracectl set debug --size 512K
choose --module 'drm*,ttm,vgem,bochs' --on
use_vgem
same "$vgem" "$(recorded 'debug*' | grep -F '[drm:' | comparable)"
use_bochs
found=$(tracectl dump --json debug.bochs)
same "$bochs" "$(recorded 'debug*' | kinds)"
same '' "$(debug_logged | grep -F '[drm:')"
has_line "$found" '*"drm_driver"*"function":"bochs_*","module":"bochs"*'
verdict "drm_dbg() of vgem and bochs"

echo 0x3bf > $DRM_DEBUG
use_vgem
same "$vgem" "$(recorded 'debug*' | comparable)"
same "$vgem" "$(debug_logged | comparable)"
use_bochs
same "$(debug_logged | grep -F '[drm:' | sort)" "$(recorded 'debug*' | grep -F '[drm:' | sort)"
choose --reset
use_vgem
same "$vgem" "$(debug_logged | comparable)"
echo 0 > $DRM_DEBUG
verdict "drm.debug stays in the log"

choose --function drm_file_free --on
echo __drm_dev_dbg > /sys/kernel/tracing/set_ftrace_filter
for tracer in function_graph nop; do
	echo $tracer > /sys/kernel/tracing/current_tracer
	use_vgem
	found=$(recorded 'debug*' | comparable)
	at_least 1 "$found"
	same "$(echo "$vgem" | grep -F '[drm:drm_file_free')" "$found"
done
echo > /sys/kernel/tracing/set_ftrace_filter
has_line "$(tracectl sites --module drm --function drm_file_free --json)" '*"on":true*'
choose --reset
verdict "a drm site is chosen by its function, from its first call on, also under function_graph"

choose --module 'drm*,vgem' --on
for _ in 1 2; do
	unload_drm
	recorded 'debug*' > /dev/null
	must modprobe drm
	has_line "$(recorded debug.drm)" '?drm:drm_core_init ?drm?? Initialized'
	use_vgem
	same "$vgem" "$(recorded 'debug*' | grep -F '[drm:' | comparable)"
done
echo function > /sys/kernel/tracing/current_tracer
has_line "$(head -n 30 /sys/kernel/tracing/trace)" '*: * <-*'
echo nop > /sys/kernel/tracing/current_tracer
verdict "drm can be reloaded while it is hooked, and ftrace goes on working"

choose --module usbcore,dummy_hcd --on
use_usb
use_vgem
for channel in usbcore dummy_hcd drm; do
	tracectl dump --json debug.$channel | jq -r '.msg // empty' > "$TC_OUT/$channel"
	must [ -s "$TC_OUT/$channel" ]
done
tc-expect 'Kernel panic - not syncing: sysrq'
echo c > /proc/sysrq-trigger
still_here
