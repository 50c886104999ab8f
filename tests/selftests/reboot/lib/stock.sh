# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Ways to hang a distribution's kernel with nothing but its own modules.

# Makes the packet generator send one burst, of many minutes, from CPU 1 to a dummy device. It
# does not let go of the CPU during a burst. start_burst begins that.
prepare_burst() {
	modprobe -a dummy pktgen && ip link add sink type dummy && ip link set sink up &&
		echo 'add_device sink' > /proc/net/pktgen/kpktgend_1 &&
		echo 'xmit_mode netif_receive' > /proc/net/pktgen/sink &&
		echo 'burst 2000000000' > /proc/net/pktgen/sink
}

start_burst() {
	echo start > /proc/net/pktgen/pgctrl &
}

# Mounts a file system on /mnt, and freezes it. Whoever writes to it then hangs.
freeze_file_system() {
	modprobe -a brd ext4 && { modprobe -q crc32c_generic || :; } && mkfs.ext4 -q /dev/ram0 &&
		mount /dev/ram0 /mnt && fsfreeze --freeze /mnt
}

# reset_after PATTERN: resets the machine once the kernel has printed such a line. It starts no
# process, since that might wait for a stuck CPU.
reset_after() {
	local line

	while read -r line; do
		# shellcheck disable=SC2254 # it is a pattern
		case $line in
		$1)	break
		esac
	done < /proc/kmsg
	echo "$TC_BOOT;1000" >> "$TC_OUT/.vm/resets"
	while :; do :; done
}
