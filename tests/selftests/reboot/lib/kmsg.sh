# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For the tests of the channel "kmsg", after boots.sh.

kmsg_command() {
	printf %s "$1" > /sys/kernel/debug/tc_kmsg/command || complain "tc_kmsg refused '$1'"
}

# play STEPS: see tc_kmsg.c. The task is called "player", and starts on CPU 0.
play() {
	(
		printf player > /proc/self/comm
		kmsg_command "play move 0|$1"
	)
}

# A slow guest may say so at any time, even between the reads of two logs that should agree.
without_slowness() {
	sed -E '/NMI handler .* took too long|hrtimer: interrupt took/d'
}

# logged: the kernel's own log, as "<PRIORITY>[TIME] TEXT". A tab is shown as tracectl shows it.
logged() {
	dmesg --syslog --raw | without_slowness | sed 's/\t/\\t/g'
}

# recorded [OPTION...]: the channel in the same form. Any other line stays as it is.
recorded() {
	tracectl dump kmsg --time dmesg "$@" | without_slowness | awk '
	BEGIN {
		n = split("emerg alert crit err warn notice info debug", names)
		while (n--)
			levels[names[n + 1]] = n
	}
	/^#/ { next }
	!match($0, / kmsg [a-z]+ (kernel|user)(,[a-z]+)?: /) {
		print
		next
	}
	{
		split(substr($0, RSTART + 1, RLENGTH - 3), words, /[ ,]/)
		printf "<%d>%s] %s\n", levels[words[4] ? words[4] : words[2]] + 8 * (words[3] == "user"),
			substr($0, 1, index($0, "]") - 4), substr($0, RSTART + RLENGTH)
	}'
}

untimed() {
	sed 's/^\(<[0-9]*>\)\[[ 0-9.]*\] /\1/'
}

# same FILE FILE
same() {
	[ -s "$1" ] || complain "$1 is empty"
	cmp -s "$1" "$2" || complain "$(diff "$1" "$2" | head -n 20)"
}

# told [OPTION...]: the channel's lines without their times and process ids.
told() {
	tracectl dump kmsg "$@" | without_slowness | sed -E '/^#/d
		s/^\[[ 0-9.]*\] //; s/-[0-9]+ (\[[a-z]+\] )?kmsg / \1/'
}

# is TEXT LINE...
is() {
	local found="$1"

	shift
	[ "$found" = "$(printf '%s\n' "$@")" ] || complain "expected:" "$@" "found:" "$found"
}
