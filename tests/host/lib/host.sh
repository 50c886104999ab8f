# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

set -o pipefail
shopt -s nullglob

# shellcheck source=ktap_helpers.sh
. "$TC_BUILD/tests/selftests/install/kselftest/ktap_helpers.sh"

# The cache may lie where no other user can reach.
public=$(mktemp -d -p /tmp) || exit
trap 'rm -r "$public"' EXIT
chmod 755 "$public"
install "$(command -v tracectl)" "$public"

ktap_print_header

# find_runs NAME: sets $runs to what that reboot test left on each kernel, or skips.
find_runs() {
	runs=("$TC_RESULTS"/*/reboot/"$1"/)
	((${#runs[@]})) && return
	ktap_skip_all "the reboot test $1 has not run"
	exit 0
}

# is FOUND EXPECTED
is() {
	[[ $1 == "$2" ]] || printf 'expected: %s\nfound: %s\n' "$2" "$1" | sed 's/^/# /'
	[[ $1 == "$2" ]]
}

# has TEXT PATTERN: a shell pattern, anywhere in TEXT.
has() {
	[[ $1 == *$2* ]] || printf 'expected: %s\nin: %s\n' "$2" "${1::4000}" | sed 's/^/# /'
	[[ $1 == *$2* ]]
}

# Runs a command, and shows its output only if it fails.
quietly() {
	"$@" &> "$public/quietly" || { tail -n 30 "$public/quietly" | cut -c -200 | sed 's/^/# /' && false; }
}

# Runs each function as a case, and ends the test.
run_cases() {
	local name

	ktap_set_plan $#
	for name; do
		ktap_test_result "${name//_/ }" "$name"
	done
	ktap_finished
}

# from_manual LANGUAGE: the first example in it, on the page about drivers.
from_manual() {
	sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`\$/q;/^\`\`\`/!p}" Documentation/driver.md
}

# manuals_driver DIRECTORY: makes it, with the files of that page's first driver.
manuals_driver() {
	mkdir "$1" && from_manual c > "$1/hello.c" && from_manual make > "$1/Kbuild" &&
		from_manual ini > "$1/dkms.conf"
}

# kernel_of RUN
kernel_of() {
	basename "${1%/reboot/*}"
}

# report IMAGE ARGUMENT...: as an ordinary user. Warnings go to stdout, where they spoil it.
report() {
	local drop=()

	((EUID)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	install -m 644 "$1" "$public/image" &&
		"${drop[@]}" "$public/tracectl" report "$public/image" "${@:2}" 2>&1
}
