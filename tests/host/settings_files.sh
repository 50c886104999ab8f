#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A settings file whose form is wrong is refused with its line and the cause.
# tests/selftests/apply_test.c has what needs the module.
#
# needs-guests: no
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

# refused CONTENT CAUSE: CONTENT has the escapes of printf.
refused() {
	local file=$TC_OUT/test.conf said status=0

	printf %b "$1" > "$file"
	said=$(tracectl apply --check "$file" 2>&1) || status=$?
	[[ $status:$said == "1:tracectl: $file$2"* ]] || is "$status:$said" "1:tracectl: $file$2"
}

other_encodings_are_named() {
	refused '\xff\xfes\0e\0t\0' ':1: this is UTF-16' &&
		refused '\xfe\xff\0s\0e\0t' ':1: this is UTF-16' &&
		refused 's\0e\0t\0' ':1: a NUL byte' &&
		refused 'set nic rx\r\n# \0' ':2: a NUL byte'
}

what_word_processors_do_is_named() {
	refused 'set \xe2\x80\x98nic*\xe2\x80\x99 rx' ':1: a curly quote' &&
		refused 'set nic \xe2\x80\x93level debug' ':1: a typographic dash' &&
		refused 'set nic\xc2\xa0rx' ':1: a no-break space' &&
		refused 'set nic rx\n\x1a' ':2: the byte 0x1a'
}

# shellcheck disable=SC2016 # it is to stay a dollar
what_only_a_shell_does_is_named() {
	refused 'tracectl set nic rx' ":1: leave out 'tracectl'" &&
		refused 'set nic rx; set usb hub' ':1: a ; or &' &&
		refused 'set nic $MASK' ':1: a $' &&
		refused 'set nic \\\n rx' ':1: a \ at the end' &&
		refused "set 'nic rx\nset usb' hub" ":1: the quote ' is not closed" &&
		refused 'sudo tracectl set nic rx' ":1: leave out 'sudo'"
}

mistakes_are_found_without_the_channel() {
	refused 'set nic --help' ":1: no option '--help'" &&
		refused 'set -rx nic' ":1: no option '-rx'" &&
		refused 'set nic --level' ':1: --level needs a value' &&
		refused 'set nic rx#on' ":1: 'rx#on' cannot name a group" &&
		refused 'set nic --stack 010' ":1: '010' is ambiguous" &&
		refused 'set a/b all' ":1: 'a/b' cannot name a channel" &&
		refused 'recorder on_oops' ':1: recorder needs a NAME and a VALUE' &&
		refused 'freeze' ":1: no command 'freeze'"
}

mistakes_in_choices_are_found_without_the_kernel() {
	refused 'events block' ':1: a settings file cannot list; events needs --on or --off' &&
		refused 'events a:b:c --on' ":1: 'a:b:c' is not SYSTEM:NAME" &&
		refused "events '' --on" ':1: a pattern is empty' &&
		refused 'events block --off --stack' ':1: --off goes with none of' &&
		refused 'events block --filter' ':1: --filter needs a value' &&
		refused 'events block --filter bytes > 1' ':1: --filter: expected ==' &&
		refused "events block --filter '(cpu == 1'" ':1: --filter: expected &&, || or )' &&
		refused 'sites e1000e --on' ":1: 'e1000e' needs --module" &&
		refused 'sites --file a.c:9-3 --on' ":1: --file: '9-3' is neither a line" &&
		refused 'sites --on --reset' ':1: give only one of' &&
		refused 'apply hangs' ':1: a file cannot apply another'
}

the_size_is_limited() {
	refused "$(printf '#%65536s' '')" ' is too large' &&
		! tracectl apply --check /dev/zero 2> /dev/null &&
		tracectl apply --check <(printf '#%65535s' '')
}

run_cases other_encodings_are_named what_word_processors_do_is_named \
	what_only_a_shell_does_is_named mistakes_are_found_without_the_channel \
	mistakes_in_choices_are_found_without_the_kernel the_size_is_limited
