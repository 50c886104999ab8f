# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For the tests of debug sites, after boots.sh.

# dyndbg QUERY: as the administrator switches sites for the kernel log.
dyndbg() {
	echo "$1" > /proc/dynamic_debug/control || complain "dynamic debug refused '$1'"
}

# logged REGEX: prints the kernel's matching lines since the last call.
logged() {
	dmesg -ct | grep -E "$1"
}

# recorded CHANNEL...: prints the messages since the last call, and any losses.
recorded() {
	tracectl dump --json "$@" |
		jq -r 'if .type == "lost" then "LOST" else .msg // empty end'
	tracectl clear "$@"
}

# same EXPECTED FOUND
same() {
	[ "$1" != "$2" ] || return 0
	printf '%s\n' "$1" > /tmp/expected
	printf '%s\n' "$2" > /tmp/found
	complain "$(diff /tmp/expected /tmp/found | head -n 30)"
}

# at_least COUNT TEXT: it has that many lines.
at_least() {
	[ "$(printf '%s\n' "$2" | grep -c .)" -ge "$1" ] || complain "fewer than $1 lines: $2"
}
