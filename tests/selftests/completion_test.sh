#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What bash offers for tracectl.
#
# quick-kernel: 6.1

# shellcheck source=ktap_helpers.sh
. "$KSELFTEST_DIR/ktap_helpers.sh"
# shellcheck source=/dev/null
. /usr/share/bash-completion/bash_completion
# shellcheck source=tools/tracectl/completion.bash
. "$TC_BUILD/tools/tracectl/completion.bash"

# offers LINE WORDS
offers() {
	local COMP_LINE="tracectl $1" COMP_WORDS COMP_CWORD COMP_POINT COMPREPLY=() found

	read -ra COMP_WORDS <<< "${COMP_LINE//=/ = }"
	[[ $1 != *' ' ]] || COMP_WORDS+=('')
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMP_POINT=${#COMP_LINE}
	_tracectl tracectl
	found=$(printf '%s\n' "${COMPREPLY[@]}" | sort | paste -sd' ')
	[[ $found == "$2" ]] || echo "# found: $found"
	ktap_test_result "$1" test "${found// /:}" = "${2// /:}"
}

ktap_print_header
ktap_set_plan 12
modprobe tc_driver
offers 'sta' 'stats status'
offers 'stream --level info u' 'usb'
offers 'set nic ' 'all none power rx tx'
offers 'set --level debug usb hub,p' 'hub,port'
offers 'set nic -r' '-rx'
offers 'dump --level=v' 'verbose'
offers 'dump --by' '--by-channel'
offers 'apply --ch' '--check'
offers 'apply sto' 'storage'
offers 'events task_rename,signal_g' 'task_rename,signal_generate'
offers 'events signal:signal_d' 'signal_deliver'
offers 'sites --file drivers/base/dd' 'drivers/base/dd.c'
rmmod tc_driver tracechan
ktap_finished
