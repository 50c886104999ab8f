#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What the compiler makes of the driver API: only echoes under TCHAN_COMPILE_OUT, and errors of misuse.
#
# needs-guests: no

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

SAMPLE=kmod/samples/tracechan_sample.ko
COMPILED_OUT=tests/modules/tc_compiled_out.ko
# Not "link up": the sample passes that to a function of its own, which the compiler keeps.
# Nor the calls that the sample's echo_level could send to the kernel log.
TEXTS='bytes from|reply to|shrink pool|watermark|^poll$|q%u=|^copy$|^header$|powering down'
TEXTS+='|^loaded$|link down'
TWELVE=$(printf ', TCHAN_BYTES("v%d", 1)' {1..12})

declare -A calls=(
	[good_format]='tchan_err(c, 1, "%d", 1)'
	[good_fields]="tchan_decision(c, 1, 3, \"a\", TCHAN_REASON(\"r\") $TWELVE)"
	[good_goto]='{ tchan_scope(c, 1, 3, "a"); tchan_scope(c, 1, 3, "b"); if (!c) goto out; } out:;'
	[good_case]='switch (!c) { case 0: { tchan_scope(c, 1, 3, "a"); break; } default:; }'
	[good_line]='{ TCHAN_LINE(l, c, 1, 3); if (!c) goto out; tchan_line_add(&l, "a"); } out:;'
	[bad_goto]='if (!c) goto out; { tchan_scope(c, 1, 3, "a"); out:; }'
	[bad_goto_back]='{ tchan_scope(c, 1, 3, "a"); again:; } if (!c) goto again'
	[bad_case]='switch (!c) { case 0: { tchan_scope(c, 1, 3, "a"); break; default:; } }'
	[bad_goto_line]='if (!c) goto out; { TCHAN_LINE(l, c, 1, 3); out: tchan_line_end(&l); }'
	[bad_log]='tchan_err(c, 1, "%s", 1)'
	[bad_stack]='tchan_log_stack(c, 1, 3, "%s", 1)'
	[bad_task]='tchan_log_task(c, 1, 3, current, "%s", 1)'
	[bad_check]='tchan_check_msg(c, 1, !c, "%s", 1)'
	[bad_freeze]='tchan_freeze(c, 1, "%s", 1)'
	[bad_line]='TCHAN_LINE(l, c, 1, 3); tchan_line_add(&l, "%s", 1)'
	[bad_string]='tchan_event(c, 1, 3, "a", TCHAN_STRING("s", 1))'
	[bad_hex]='tchan_event(c, 1, 3, "a", TCHAN_HEX("x", c))'
	[bad_counter]='tchan_counter(c, 1, 3, "a", c)'
	[bad_fields]="tchan_decision(c, 1, 3, \"a\", TCHAN_REASON(\"r\") $TWELVE, TCHAN_HEX(\"x\", 1))"
	[bad_scope]="tchan_scope(c, 1, 3, \"a\", TCHAN_REASON(\"r\") $TWELVE, TCHAN_HEX(\"x\", 1))"
)

# Formats draw the warning that they would from printk(), so this build makes warnings errors.
compile_calls() {
	local name

	echo '#include <linux/tracechan.h>' > "$TC_OUT/in.c"
	for name in "${!calls[@]}"; do
		echo "void $name(struct tchan_channel *c);"
		echo "void $name(struct tchan_channel *c) { ${calls[$name]}; }"
	done >> "$TC_OUT/in.c"
	cp "$TC_OUT"/{in,out}.c
	printf '%s\n' 'obj-m := in.o out.o' "ccflags-y := -I$TC_BUILD/include -Werror" \
		'CFLAGS_out.o := -DTCHAN_COMPILE_OUT' > "$TC_OUT/Kbuild"
	make -skO -j2 -C "$(tests/vm/kernel "${TC_BUILD##*/}")/build" M="$TC_OUT" \
		> "$TC_OUT/errors" 2>&1
}

# shellcheck disable=SC2317 # ktap_test_result calls these
{
	# only_bad_calls_fail FILE
	only_bad_calls_fail() {
		LC_ALL=C sed -n "s|.*/$1: In function [^a-z]*\([a-z_]*\).*|\1|p" "$TC_OUT/errors" | sort -u |
			diff - <(printf '%s\n' "${!calls[@]}" | grep ^bad | sort) | sed 's/^/# /' &&
			[[ ! -e $TC_OUT/${1%.c}.o ]]
	}

	# traces MODULE: the recorder's symbols in it, and texts of the sample's calls.
	# An echo that is rate-limited needs the state of its limit, as printk_ratelimited() does.
	traces() {
		nm "$1" | grep -i tchan | grep -v ' d __tchan_rate\.'
		modinfo -F depends "$1" | grep tracechan
		strip -g -o "$public/module" "$1"
		strings "$public/module" | grep -E "$TEXTS"
	}

	nothing_is_left() {
		local left

		left=$(traces "$COMPILED_OUT")
		[[ -z $left ]] || ktap_print_msg "${left//$'\n'/, }"
		[[ -s $COMPILED_OUT && -z $left && $(traces "$SAMPLE" | wc -l) -gt 20 ]]
	}
}

PATH=$PATH:/usr/sbin:/sbin
compile_calls
ktap_set_plan 3
ktap_test_result "compiled out, the sample has no trace of its calls" nothing_is_left
ktap_test_result "misuse does not compile" only_bad_calls_fail in.c
ktap_test_result "nor does it when compiled out" only_bad_calls_fail out.c
ktap_finished
