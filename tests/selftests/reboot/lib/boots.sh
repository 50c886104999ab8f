# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# For tests that span boots. A case is some checks and then a verdict. Starting a
# process is slow in an emulated guest, so the checks are the shell's own.

# shellcheck source=ktap_helpers.sh
. "$KSELFTEST_DIR/ktap_helpers.sh"

DEBUGFS=/sys/kernel/debug/tracechan
NL='
'
case_failed=false

# plan COUNT: prints the plan in the first boot, and takes up the count in later ones.
plan() {
	if [ "$TC_BOOT" = 1 ]; then
		ktap_print_header
		ktap_set_plan "$1"
		save_count
	fi
	read -r KSFT_NUM_TESTS KTAP_TESTNO KTAP_CNT_PASS KTAP_CNT_FAIL < "$TC_OUT/count"
}

save_count() {
	echo "$KSFT_NUM_TESTS $KTAP_TESTNO $KTAP_CNT_PASS $KTAP_CNT_FAIL" > "$TC_OUT/count"
}

verdict() {
	if $case_failed; then
		ktap_test_fail "$1"
	else
		ktap_test_pass "$1"
	fi
	case_failed=false
	save_count
}

complain() {
	printf '%s\n' "$@" | sed 's/^/# /'
	case_failed=true
}

# For steps without which the rest would mean nothing.
must() {
	"$@" || ktap_exit_fail_msg "boot $TC_BOOT: '$*' failed"
}

check() {
	"$@" || complain "'$*' failed"
}

# matches TEXT PATTERN: a shell pattern, which has to match all of TEXT.
matches() {
	# shellcheck disable=SC2254 # it is a pattern
	case $1 in
	$2)	;;
	*)	complain "expected: $2" "found: $1"
	esac
}

# has_line TEXT PATTERN: likewise, for any one of its lines.
has_line() {
	local line IFS="$NL" -

	set -f
	for line in $1; do
		# shellcheck disable=SC2254 # it is a pattern
		case $line in
		$2)	return
		esac
	done
	complain "expected a line: $2" "found: $1"
}

# ended previous|kept PATTERN
ended() {
	local line=

	read -r line < "$DEBUGFS/$1/info"
	matches "$line" "ending: $2"
}

# drive COMMAND NAME: gives tc_crash a command, from a task called NAME.
drive() {
	[ -d /sys/module/tc_crash ] || must modprobe tc_crash
	(
		printf %s "$2" > /proc/self/comm
		[ "$1" != hang ] || tc-reset-after 2000
		echo "$1 $2" > /sys/kernel/debug/tc_crash/command
	)
}

# last_words NAME FUNCTION: the pattern for what tc_crash logs in FUNCTION.
last_words() {
	printf %s "last words of $1: -5 0x0bad 192.0.2.1 " \
		"in $2+0x*/0x* \[tc_crash\] after simple_open"
}

# recovered previous|kept NAME FUNCTION: the run's last record from the driver is whole, in
# debugfs and in tracectl. Saves the run for the host, and sets $log and $json to all of it but
# kmsg. The shell would take minutes to match its patterns against a boot log, and a freeze
# refuses the kernel's ordinary lines.
recovered() {
	local words records

	words=$(last_words "$2" "$3")
	check [ ! -d /sys/module/tc_crash ]

	log=$(grep -v ' kmsg[ :]' "$DEBUGFS/$1/log")
	has_line "$log" "* $2-[1-9]* crash err last: $words"
	tracectl dump "--$1" --json > "$TC_OUT/$2.json" || complain "tracectl dump --$1 failed"
	json=$(grep -v '"channel":"kmsg"' "$TC_OUT/$2.json")
	records=${json##*\"msg\":\"step 2\"}
	has_line "$records" "*\"comm\":\"$2\",\"channel\":\"crash\",*\"msg\":\"$words\",*"
	case $json in
	*'"type":"damage"'* | *'"type":"lost"'*)	complain "not whole: $json"
	esac

	cat "$DEBUGFS/$1/image" > "$TC_OUT/$2.image" || complain "cannot save the image"
}

# The last line of each boot that is to end in a crash or a reboot.
still_here() {
	ktap_exit_fail_msg "boot $TC_BOOT did not end"
}
