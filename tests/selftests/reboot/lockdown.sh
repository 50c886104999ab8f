#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Under lockdown=integrity, as with Secure Boot, debugfs and tracectl work. Under confidentiality
# no record leaves the kernel. There is no way back from either, so this has a guest of its own.
# The modules are not signed, and are loaded beforehand.
#
# vm: --mem 256M --append "memmap=2M$0x8000000 tracechan.mem_address=0x8000000 tracechan.mem_size=2M"
# kernels: 6.1 6.12

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

# refused CAUSE COMMAND...
refused() {
	cause=$1
	shift
	if said=$("$@" 2>&1); then
		complain "'$*' succeeded"
	fi
	matches "$said" "*$cause*"
}

# Lockdown closes the debugfs of the test's drivers, so their files are opened beforehand.
say() {
	echo "log $1 0 3 $2" >&4
}

plan 5
if [ "$TC_BOOT" = 2 ]; then
	log=$(cat "$TC_OUT/console.log")
	has_line "$log" '*Kernel panic - not syncing: sysrq*'
	case $log in
	*'last records'* | *unechoed*)	complain "the console has records"
	esac
	verdict "a panic prints no records under confidentiality"
	ktap_finished
fi

must modprobe tracechan
must tracectl mark earlier
must rmmod tracechan
must modprobe tc_driver
exec 4> /sys/kernel/debug/tc_driver/command
# This one is too large for the reserved RAM, so a panic would print it.
echo register big0 >&4
must mount -t securityfs securityfs /sys/kernel/security
echo integrity > /sys/kernel/security/lockdown
must grep -qF '[integrity]' /sys/kernel/security/lockdown

check tracectl set usb hub --level debug
echo +tx > /sys/kernel/tracechan/channels/nic/mask
check tracectl mark locked
for file in log channels/messages; do
	has_line "$(cat $DEBUGFS/$file)" '*messages *: locked'
done
has_line "$(tracectl report $DEBUGFS/image)" '*messages *: locked'
has_line "$(tracectl dump)" '*messages *: locked'
has_line "$(cat $DEBUGFS/previous/log)" '*messages *: earlier'
has_line "$(tracectl list nic)" '*0x8000000000000002*'
ended previous 'clean unload'
verdict "everything reads under lockdown=integrity"

check tracectl set usb --echo err
say usb echoed-before
exec 5< $DEBUGFS/log 6< $DEBUGFS/previous/info
mkfifo /tmp/stream
tracectl stream --all messages > /tmp/stream 2> /tmp/stream.err &
exec 7< /tmp/stream
read -r line <&7
matches "$line" '*: locked'
echo confidentiality > /sys/kernel/security/lockdown
must grep -qF '[confidentiality]' /sys/kernel/security/lockdown

check tracectl mark confidential
matches "$(cat <&7)" ''
wait $! && complain "the stream ended well"
matches "$(cat /tmp/stream.err)" '*lockdown=confidentiality*'
refused 'not permitted' cat <&5
refused 'not permitted' cat <&6
for file in log image channels/messages previous/log previous/image previous/info; do
	refused 'not permitted' cat $DEBUGFS/$file
done
for command in dump 'dump --previous' list status events sites; do
	# shellcheck disable=SC2086 # it has several words
	refused lockdown=confidentiality tracectl $command
done
verdict "nothing reads under confidentiality, not even what was open before"

echo 'set usb port' > /tmp/test.conf
check tracectl set nic rx
check tracectl apply /tmp/test.conf
check tracectl events signal --on
matches "$(cd /sys/kernel/tracechan/channels && cat nic/mask usb/mask)" "0x1${NL}0x4"
verdict "settings still change"

say usb unechoed
say big0 unechoed
log=$(dmesg)
has_line "$log" '*usb: echoed-before'
case $log in
*unechoed*)	complain "a record was echoed"
esac
verdict "the echo that a user has asked for stops"

tc-expect 'Kernel panic - not syncing: sysrq'
echo c > /proc/sysrq-trigger
still_here
