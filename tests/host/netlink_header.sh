#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The netlink header declares all that Documentation/netlink/tracechan.yaml defines, and no more.
# tests/selftests/netlink_test.c compares the running module with that file.
#
# needs-guests: no
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

HEADER=include/uapi/linux/tracechan_netlink.h
# The specification takes some of its enums from the parts of this one.
IMAGE_HEADER=include/uapi/linux/tracechan_image.h

# Prints "KIND NAME" for each name in header $1. The kind is "define", "enum" or an enum's tag.
names_in() {
	gcc -fpreprocessed -dD -E -P -w "$1" | perl -0777 -ne '
		print "define $1\n" while /^#define (?!_UAPI_)(\w+)/gm;
		while (/\benum\s*(\w*)\s*\{(.*?)\}/gs) {
			my ($tag, $body) = ($1 || "enum", $2);
			print "$tag $1\n" while $body =~ /(?:^|,)\s*(\w+)/g;
		}'
}

# Adds to each line of names_in() the value that the compiler gives the name.
with_values() {
	{
		printf '#include "%s"\n' stdio.h "$HEADER" "$IMAGE_HEADER"
		printf '%s\n' '#define FORMAT(x) _Generic(x, char *: "%s %s\n", int: "%s %d\n")'
		echo 'int main(void) {'
		awk '{ print "printf(FORMAT(" $2 "), \"" $0 "\", " $2 ");" }'
		echo '}'
	} | gcc -x c -I. -o "$TC_OUT/values" - && "$TC_OUT/values"
}

# same_lines DEFINED DECLARED
same_lines() {
	diff --unchanged-line-format= --old-line-format='# only in the specification: %L' \
		--new-line-format='# only in the header: %L' <(sort <<< "$1") <(sort <<< "$2") &&
		[[ $1 ]]
}

the_specification_follows_the_kernels_schema() {
	defined=$(tests/netlink-spec names "$(tests/vm/source)")
}

names_and_values_are_the_same() {
	local declared

	declared=$({
		names_in "$HEADER"
		names_in - < <(cat "${IMAGE_HEADER%.h}"/*.h) |
			grep -wFf <(grep -o '^tchan_\w*' <<< "$defined")
	} | with_values) && same_lines "$(grep -v ^type <<< "$defined")" "$declared"
}

comments_give_the_right_types() {
	same_lines "$(grep ^type <<< "$defined")" \
		"$(sed -nE 's|^\s*(TCHAN_A_\w+).*/\* (\w+).*|type \1 \2|p' "$HEADER")"
}

run_cases the_specification_follows_the_kernels_schema names_and_values_are_the_same \
	comments_give_the_right_types
