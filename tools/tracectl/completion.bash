# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Commands and options come from --help, and channels and groups from sysfs.

# _tracectl_offer WORDS [PREFIX]. Unlike compgen -W, this does not expand a channel's name.
_tracectl_offer() {
	local word

	while read -r word; do
		[[ -n $word && ${2-}$word == "$cur"* ]] || continue
		printf -v word %q "$word"
		COMPREPLY+=("${2-}$word")
	done <<< "${1// /$'\n'}"
}

_tracectl_channels() {
	_tracectl_offer "$(command ls /sys/kernel/tracechan/channels 2> /dev/null)"
}

# _tracectl_groups CHANNEL-GLOB: completes the last term of a mask.
_tracectl_groups() {
	local groups

	groups=$(find /sys/kernel/tracechan/channels -mindepth 1 -maxdepth 1 \
		\( -name "$1" -o -name "$1.*" \) -exec cut -d' ' -f2 {}/groups \; 2> /dev/null)
	_tracectl_offer "all none $(sort -u <<< "$groups")" "${cur%"${cur##*[,+-]}"}"
}

# _tracectl_listed FIELD ARGUMENT...: offers a column of one of tracectl's listings, as the last
# item of a list. It does not load the module.
_tracectl_listed() {
	[[ $2 == apply || -d /sys/kernel/tracechan ]] || return 0
	_tracectl_offer "$("${words[0]}" "${@:2}" 2> /dev/null | awk "NR > 1 { $1 }" | sort -u)" \
		"${cur%"${cur##*,}"}"
}

# shellcheck disable=SC2016 # these are awk's
_tracectl_site_value() {
	case $prev in
	--module)	_tracectl_listed 'print $1' sites ;;
	--file)		_tracectl_listed 'sub(/:[0-9]+$/, "", $2); print $2
				sub(/.*\//, "", $2); print $2' sites ;;
	--function)	_tracectl_listed 'print $3' sites ;;
	*)		[[ $prev == --format ]] ;;
	esac
}

# shellcheck disable=SC2016
_tracectl_events() {
	if [[ ${cur##*,} == *:* ]]; then
		_tracectl_listed 'print $1' events
	else
		_tracectl_listed 'split($1, part, ":"); print part[1]; print part[2]' events
	fi
}

# shellcheck disable=SC2016
_tracectl_trigger_operand() {
	case ${operands[0]}:${#operands[@]} in
	add:1)	_tracectl_channels ;;
	del:*)	_tracectl_offer all; _tracectl_listed 'print $1' trigger list ;;
	esac
}

# Fails unless $prev is an option that takes a value. $1 is the command's help.
_tracectl_value() {
	local keys='lock waiter waiter-stack holder holder-stack'

	case ${words[1]} in
	events)	[[ $prev == --filter ]]; return ;;
	sites)	_tracectl_site_value; return ;;
	sleeps)	keys='state task stack waker' ;;
	esac
	case $prev in
	--level | --echo)	_tracectl_offer 'off err warn notice info debug verbose' ;;
	--on-check)		_tracectl_offer 'record freeze warn panic' ;;
	--do)			_tracectl_offer 'keep freeze panic' ;;
	--time)			_tracectl_offer 'monotonic wall dmesg relative delta' ;;
	--format)		_tracectl_offer chrome ;;
	--by)			_tracectl_offer "$keys" "${cur%"${cur##*,}"}" ;;
	--stack)		_tracectl_groups "${operands[0]:-*}" ;;
	--group)		_tracectl_groups '*' ;;
	--debug-dir)		_filedir -d ;;
	-o | --output | --resume)	_filedir ;;
	--color)		$split && _tracectl_offer 'auto always never' ;;
	*)			[[ $prev == --* && $1 == *" $prev="* ]] ;;
	esac
}

_tracectl() {
	# shellcheck disable=SC2034 # _init_completion sets them all
	local cur prev words cword split help operands=() i

	_init_completion -s -n : || return
	if ((cword == 1)); then
		_tracectl_offer "$("$1" --help | awk '/^  [a-z]/ { print $1 }')"
		return
	fi
	help=$("$1" "${words[1]}" --help 2> /dev/null) || return
	for ((i = 2; i < cword; i++)); do
		[[ ${words[i]} == -?* || ${words[i - 1]} == -o || $help == *" ${words[i - 1]}="* ]] ||
			operands+=("${words[i]//[\'\"\\]/}")
	done

	_tracectl_value "$help" && return
	# After the channel of "set", one dash starts a mask.
	if [[ $cur == --* || ($cur == -* && ${words[1]}:${#operands[@]} != set:[1-9]*) ]]; then
		_tracectl_offer "$(grep -oP '^ +(-., )?\K--[a-z-]+' <<< "$help")"
		return
	fi
	case ${words[1]}:${#operands[@]} in
	set:[1-9]*)		_tracectl_groups "${operands[0]}" ;;
	events:*)		_tracectl_events ;;
	trigger:0)		_tracectl_offer 'add list del' ;;
	trigger:*)		_tracectl_trigger_operand ;;
	apply:*)		_filedir conf; _tracectl_listed "print \$1" apply --list ;;
	save:0)			_filedir -d ;;
	report:0 | explain:0 | locks:0 | sleeps:0 | threads:0)
		_filedir ;;
	stats:0 | export:0)	_filedir; _tracectl_channels ;;
	*)			[[ ${help%%$'\n'*} != *CHANNEL* ]] || _tracectl_channels ;;
	esac
	__ltrim_colon_completions "$cur"
}

complete -F _tracectl tracectl
