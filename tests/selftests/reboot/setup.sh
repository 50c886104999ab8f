#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Doing just what "tracectl setup" says makes the history persistent.
#
# vm: --mem 512M
# quick-kernel: 6.12

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

# advice START: the line of the first boot's advice that starts so.
advice() {
	sed -n "s/^ *\($1.*\)/\1/p" "$TC_OUT/advice"
}

follow_advice() {
	mkdir -p /etc/modprobe.d
	advice 'options tracechan ' > /etc/modprobe.d/tracechan.conf
	must modprobe tracechan
}

plan 3
case $TC_BOOT in
1)
	must modprobe tracechan
	advice=$(tracectl setup) || complain "tracectl setup failed"
	printf '%s\n' "$advice" > "$TC_OUT/advice"
	has_line "$advice" 'Persistence is not active*'
	# The shell reads /etc/default/grub, and then GRUB takes \$ for $.
	GRUB_CMDLINE_LINUX=quiet
	eval "$(advice GRUB_CMDLINE_LINUX=)"
	check [ "$GRUB_CMDLINE_LINUX" = "quiet $(advice memmap= | sed 's/\$/\\$/')" ]
	verdict "advice without a reservation"

	must tc-kexec -l "$TC_KERNEL" "$(advice memmap=)"
	kexec -e
	still_here
	;;
2)
	follow_advice
	has_line "$(tracectl setup)" 'Persistence is active*'
	verdict "active after following it"

	drive words setup-task
	must rmmod tc_crash tracechan
	must modprobe tracechan
	recovered previous setup-task run_words
	ended previous 'clean unload'
	verdict "the range holds a history"
esac
ktap_finished
