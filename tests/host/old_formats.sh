#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Files outlive the version that wrote them. tests/data/format-N.image is a real crash in
# format N, and is never replaced. A later tracectl may add keys and types to what it reads.
#
# needs-guests: no

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

# Of what was read, this keeps the types and keys that are expected.
# shellcheck disable=SC2016 # jq's variables
KNOWN='select(.type | IN($expected[].type, "damage", "lost")) | . as $event |
	with_entries(select(.key | IN($expected[] | select(.type == $event.type) | keys[])))'

# shellcheck disable=SC2317 # ktap_test_result calls it
reads_whole() {
	local json=${image%.image}.json

	report "$image" --json | jq -cS --slurpfile expected "$json" "$KNOWN" |
		diff - <(jq -cS . "$json") | sed 's/^/# /'
}

images=(tests/data/format-*.image)
((${#images[@]})) || ktap_exit_fail_msg "no image in tests/data"
ktap_set_plan ${#images[@]}
for image in "${images[@]}"; do
	ktap_test_result "${image##*/}" reads_whole
done
ktap_finished
