#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The commands of the tutorial "Finding a race in my driver" find the sample's race.
#
# vm: --mem 256M
# quick-kernel: 6.12
# shellcheck shell=dash

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

PAGE=Documentation/tutorial-race.md

# step NUMBER: sets $said to the output of that block. The guest's user is root already.
step() {
	local commands

	commands=$(tc-example $PAGE "$1") || complain "there is no block $1"
	said=$(sh -ec "sudo() { \"\$@\"; }; $commands" 2>&1) || complain "block $1 failed: $said"
}

plan 5
step 1
step 2
matches "$said" '*frozen*'
verdict "the failed check freezes the recorder"

step 3
has_line "$said" 'Cause: *trigger: a failed check has frozen the recorder'
has_line "$said" 'Suspect: *finish_request ?tracechan_race?*'
verdict "explain names the function"

step 4
id=${said##*: request }
id=${id%%[!0-9]*}
matches "$said" "*submit, id: $id$NL*finish, id: $id, by: *finish, id: $id, by: *check failed*"
matches "$said" "*id: $id, by: reply*"
matches "$said" "*id: $id, by: timeout*"
verdict "the last records show both paths in one request"

matches "$(tracectl dump race | grep -m 1 ' race ')" '*submit, id: 1'
verdict "the history begins with the driver's first request"

step 5
check [ ! -d /sys/module/tracechan_race ]
matches "$(tracectl explain race.tchan)" '*Suspect: *finish_request*'
check [ "$(grep -c '^```sh$' $PAGE)" = 5 ]
verdict "the file tells the same"
ktap_finished
