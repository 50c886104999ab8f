# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Records one workload with tracechan and with ftrace at once, for tests/host/lib/compare-ftrace.

TWIN=/sys/kernel/tracing/instances/twin

# Makes a disk with ext4 on it, which stock drivers keep in memory.
twin_prepare() {
	modprobe -a tracechan ext4 sd_mod && modprobe scsi_debug dev_size_mb=32 delay=0 || return
	until disk=$(ls /sys/bus/pseudo/drivers/scsi_debug/adapter0/host*/target*/*/block) &&
		[ -b "/dev/$disk" ]; do
		sleep 1
	done 2> /dev/null
	mkdir /tmp/disk && mkfs.ext4 -q "/dev/$disk" && ip link set lo up && mkdir $TWIN
}

# twin_start KILOBYTES PATTERN...: ftrace gets that much for each CPU.
twin_start() {
	local pattern

	echo "$1" > $TWIN/buffer_size_kb || return
	shift
	for pattern; do
		echo "$pattern" >> $TWIN/set_event || return
	done
	tracectl events "$@" --on
}

# The tracers are compared between two switches on each CPU, since no interrupt can come between
# their two records of a switch. twin_mark NAME makes a task of that name leave each CPU.
twin_mark() {
	local cpu

	for cpu in $(seq 0 $(($(nproc) - 1))); do
		taskset -c "$cpu" sh -c "printf $1 > /proc/self/comm"
	done
}

twin_workload() {
	twin_mark twin-begin
	mount -t ext4 "/dev/$disk" /tmp/disk &&
		dd if=/dev/zero of=/tmp/disk/large bs=64k count=32 conv=fsync status=none &&
		cp -r Documentation/ABI Documentation/netlink /tmp/disk &&
		mv /tmp/disk/ABI "/tmp/disk/a \"name\", with spaces" &&
		fallocate -l 1M /tmp/disk/allocated &&
		sync -f /tmp/disk &&
		dd if=/tmp/disk/large of=/dev/null bs=256k iflag=direct status=none &&
		truncate -s 100k /tmp/disk/large &&
		rm -r /tmp/disk/netlink &&
		umount /tmp/disk &&
		python3 -IS tests/selftests/reboot/lib/twin_network.py || return
	twin_mark twin-end
}

twin_save_ftrace() {
	echo 0 > $TWIN/tracing_on && cp $TWIN/trace /tmp/ftrace &&
		gzip -1 < /tmp/ftrace > "$TC_OUT/ftrace.gz"
}
