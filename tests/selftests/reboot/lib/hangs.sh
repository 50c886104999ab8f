# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For tests of hangs, after boots.sh.

# hang COMMAND...: gives tc_hang a command.
hang() {
	echo "$*" > /sys/kernel/debug/tc_hang/command || ktap_exit_fail_msg "tc_hang: '$*' failed"
}

# tolerate REGEX...: a hang is reported again and again, and on a slow host more often.
tolerate() {
	local regex

	for regex; do
		set -- "$regex" "$regex" "$regex" "$regex"
		tc-expect "$@" "$@" "$@" "$@"
	done
}

# holds JSON-LINES CONDITION: some object meets jq's CONDITION. In that, stack("NAME") says that the
# object's stack has that function, and top is its innermost function.
holds() {
	printf '%s\n' "$1" | jq -es "
		def stack(\$name): any(.frames[]?; .function == \$name);
		def top: .frames[0].function;
		any(.[]; $2)" > /dev/null
}

# has JSON-LINES CONDITION
has() {
	holds "$@" || complain "expected: $2" "found: $(printf '%s\n' "$1" | tail -n 12 | cut -c -900)"
}

# lacks JSON-LINES CONDITION
lacks() {
	has "$1" true
	! holds "$@" || complain "unexpected: $2" "found: $(printf '%s\n' "$1" | cut -c -900)"
}

# await CONDITION: waits for such a record in "exceptions", and sets $json to that channel.
await() {
	local tries=60

	until json=$(tracectl dump exceptions --json) && holds "$json" "$1"; do
		[ $((tries -= 1)) -gt 0 ] || break
		sleep 1
	done
	has "$json" "$1"
}

# stay_on_cpu_0: keeps the test, and the guest's interrupts, off the CPUs that it gets stuck.
stay_on_cpu_0() {
	local irq

	must taskset -p 1 $$ > /dev/null
	for irq in /proc/irq/*/smp_affinity /sys/devices/virtual/workqueue/cpumask; do
		echo 1 2> /dev/null > "$irq"
	done
}
