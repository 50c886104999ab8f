#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Files outlive the version that wrote them. tests/data/format-N.image is a real crash in
# format N, and is never replaced. A later tracectl may add keys and types to what it reads.
# tests/data/make-samples records the sample of a new format. format-2-events.image holds two
# channels of tracepoints from the crash of the reboot test tracepoint_text.
#
# needs-guests: no

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

# Of what was read, this keeps the types and keys that are expected.
# shellcheck disable=SC2016 # jq's variables
KNOWN='select(.type | IN($expected[].type, "damage", "lost")) | . as $event |
	with_entries(select(.key | IN($expected[] | select(.type == $event.type) | keys[])))'

# shellcheck disable=SC2317 # ktap_test_result calls these
{
	# Whether stdin has all that is in this file of JSON.
	has_all_of() {
		jq -cS --slurpfile expected "$1" "$KNOWN" | diff - <(jq -cS . "$1") | sed 's/^/# /'
	}

	reads_whole() {
		report "$image" --json | has_all_of "${image%.image}.json"
	}

	has_its_tasks() {
		tracectl threads "$image" --json | has_all_of "${image%.image}.threads.json"
	}
}

# A file may hold the images of several releases, and copying passes their blocks through.
# shellcheck disable=SC2317 # ktap_test_result calls it
all_read_alike_from_one_file() {
	local image apart

	apart=$(for image in "${images[@]}"; do report "$image" --json; done)
	cat "${images[@]}" > "$public/all" &&
		is "$(report "$public/all" --json)" "$apart" &&
		tracectl report "$public/all" -o "$public/copy" &&
		is "$(report "$public/copy" --json)" "$apart"
}

newest=$(tracectl --version | grep -oP 'image format \K[0-9]+') ||
	ktap_exit_fail_msg "tracectl does not say which format it has"
mapfile -t images < <(seq -f tests/data/format-%g.image "$newest")
mapfile -t busy < <(seq -f tests/data/format-%g-busy.image 2 "$newest")
images+=(tests/data/format-2-events.image "${busy[@]}" "${busy[@]/busy/trigger}")
ktap_set_plan $((${#images[@]} + ${#busy[@]} + 1))
for image in "${images[@]}"; do
	ktap_test_result "${image##*/}" reads_whole
done
for image in "${busy[@]}"; do
	ktap_test_result "the tasks in ${image##*/}" has_its_tasks
done
ktap_test_result "all in one file" all_read_alike_from_one_file
ktap_finished
