#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The debug messages of stock drivers and of built-in code match what the kernel prints for them,
# while its log stays quiet, and survive a panic. Each workload runs first without tracechan.
#
# vm: --mem 512M --device bochs-display --append "log_buf_len=4M memmap=32M$0x10000000"
# kernels: 6.1 6.12 newest
# part: sources
# quick-kernel: none

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"
# shellcheck source=lib/debug.sh
. "${0%/*}/lib/debug.sh"

DRM_DEBUG=/sys/module/drm/parameters/debug

load() {
	must modprobe tracechan mem_address=0x10000000 mem_size=32M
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

# The root hub is idle once it has been suspended.
use_usb() {
	must modprobe dummy_hcd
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

# The ioctl is one that a terminal would know.
use_vgem() {
	must modprobe vgem
	stty -F /dev/dri/card0 2> /dev/null
	must rmmod vgem
}

use_bochs() {
	must modprobe bochs
	must rmmod bochs
}

plan 7
if [ "$TC_BOOT" = 2 ]; then
	load
	for channel in usbcore dummy_hcd drm; do
		same "$(cat "$TC_OUT/$channel")" \
			"$(tracectl dump --previous --json debug.$channel | jq -r '.msg // empty')"
	done
	has_line "$(tracectl dump --previous --json debug.usbcore)" \
		'*"file":"drivers/usb/core/hub.c","line":[1-9]*"module":"usbcore"*'
	verdict "they survive a panic"
	ktap_finished
fi

must modprobe -a usbcore udc-core drm
dyndbg 'module usbcore +p'
dmesg -C
modprobe() {
	command modprobe "$@" ${options-}
}
options=dyndbg=+p use_usb
usb=$(debug_logged | comparable)
at_least 30 "$usb"
dyndbg 'module usbcore -p; file drivers/base/dd.c +p; file drivers/base/bus.c +p'
use_driver_core
core=$(debug_logged | comparable)
at_least 2 "$core"
dyndbg 'file drivers/base/* -p'
echo 0x3ff > $DRM_DEBUG
use_vgem
vgem=$(debug_logged | comparable)
at_least 10 "$vgem"
use_bochs
bochs=$(debug_logged | comparable)
at_least 50 "$bochs"
echo 0 > $DRM_DEBUG

load
check tracectl sites --module usbcore,dummy_hcd --on > /dev/null
use_usb
same "$usb" "$(recorded debug.usbcore debug.dummy_hcd | comparable)"
same '' "$(debug_logged)"
check tracectl sites --reset > /dev/null
verdict "usbcore and dummy_hcd"

check tracectl sites --file drivers/base/dd.c,drivers/base/bus.c --on > /dev/null
use_driver_core
same "$core" "$(recorded debug.dd debug.bus | comparable)"
same '' "$(debug_logged)"
check tracectl sites --reset > /dev/null
verdict "the driver core, which is built in"

check tracectl set debug --size 512K
check tracectl sites --module 'drm*,ttm,vgem,bochs' --on > /dev/null
use_vgem
same "$vgem" "$(recorded 'debug*' | grep -F '[drm:' | comparable)"
use_bochs
found=$(tracectl dump --json debug.bochs)
same "$(echo "$bochs" | grep -F '[drm:')" "$(recorded 'debug*' | grep -F '[drm:' | comparable)"
same '' "$(debug_logged | grep -F '[drm:')"
has_line "$found" '*"drm_driver"*"function":"bochs_*","module":"bochs"*'
verdict "drm_dbg() of vgem and bochs"

echo 0x3ff > $DRM_DEBUG
use_vgem
same "$vgem" "$(recorded 'debug*' | comparable)"
same "$vgem" "$(debug_logged | comparable)"
check tracectl sites --reset > /dev/null
use_vgem
same "$vgem" "$(debug_logged | comparable)"
echo 0 > $DRM_DEBUG
verdict "drm.debug stays in the log"

check tracectl sites --function drm_ioctl --on > /dev/null
use_vgem
same "$(echo "$vgem" | grep -F '[drm:drm_ioctl ')" "$(recorded 'debug*' | comparable)"
has_line "$(tracectl sites --module drm --function drm_ioctl --json)" '*"on":true*'
check tracectl sites --reset > /dev/null
verdict "a drm site is chosen by its function before it has ever been called"

check tracectl sites --module 'drm*,vgem' --on > /dev/null
for _ in 1 2; do
	# shellcheck disable=SC2046 # a list of names
	must modprobe -r $(ls /sys/module/drm/holders) drm
	check [ ! -d /sys/module/drm ]
	recorded 'debug*' > /dev/null
	use_vgem
	same "$vgem" "$(recorded 'debug*' | grep -F '[drm:' | comparable)"
done
echo function > /sys/kernel/tracing/current_tracer
has_line "$(head -n 30 /sys/kernel/tracing/trace)" '*: * <-*'
echo nop > /sys/kernel/tracing/current_tracer
verdict "drm can be reloaded while it is hooked, and ftrace goes on working"

check tracectl sites --module usbcore,dummy_hcd --on > /dev/null
use_usb
use_vgem
for channel in usbcore dummy_hcd drm; do
	tracectl dump --json debug.$channel | jq -r '.msg // empty' > "$TC_OUT/$channel"
	must [ -s "$TC_OUT/$channel" ]
done
tc-expect 'Kernel panic - not syncing: sysrq'
echo c > /proc/sysrq-trigger
still_here
