#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every call of the driver API reads the same after a crash: a check that panics, in open scopes.
#
# vm: --mem 256M --append "memmap=9M$0x8000000 tracechan.mem_address=0x8000000 tracechan.mem_size=9M"

# shellcheck source=lib/boots.sh
. "${0%/*}/lib/boots.sh"

plan 4
if [ "$TC_BOOT" = 1 ]; then
	must modprobe tc_api
	echo tour > /sys/kernel/debug/tc_api/command
	echo panic > /sys/kernel/tracechan/channels/api/on_check
	echo $$ > "$TC_OUT/pid"
	tc-expect 'api: check failed: !args'
	echo fail > /sys/kernel/debug/tc_api/command
	still_here
fi

must modprobe tracechan
check tests/selftests/install/tracechan/reboot/tour_audit
verdict "text and JSON of every call"

read -r pid < "$TC_OUT/pid"
cat $DEBUGFS/previous/image > "$TC_OUT/image"
json=$(tracectl report "$TC_OUT/image" --json api)
ended previous 'panic: api: check failed: !args'
has_line "$json" '{"type":"check",*"condition":"!args","stack":?"run_fail*'
verdict "a failed check panics, after its record"

has_line "$json" '*"open_scope",*"name":"reset","pid":'"$pid"',*"depth":0,"certain":true,*'
has_line "$json" '*"open_scope",*"name":"drain","pid":'"$pid"',*"depth":1,"certain":true,*'
has_line "$json" '*"open_scope",*"name":"drain","pid":'"$pid"',"process":'"$pid"',*'
check [ "$(printf '%s\n' "$json" | grep -c '"type":"open_scope"')" = 2 ]
matches "$(tracectl dump --previous api)" \
	"*scopes still open, as far as the history reaches*-$pid:$NL  api: reset, *$NL    api: drain, *"
verdict "the report lists the open scopes"

mkdir /tmp/saved /tmp/full
mount -t tmpfs -o size=4k tmpfs /tmp/full
matches "$(tracectl save /tmp/full 2>&1; ls -A /tmp/full)" '*No space left on device*elsewhere'
touch /tmp/saved/crash.8 /tmp/saved/crash.9 /tmp/saved/notes
matches "$(tracectl save /tmp/saved --keep 2)" \
	"saved /tmp/saved/crash.10: Linux $(uname -r), 2* UTC, panic: api: check failed: !args; cause panic in run_fail *"
check [ "$(tracectl report /tmp/saved/crash.10 --json api)" = "$json" ]
matches "$(tracectl save /tmp/saved 2>&1)" '*no crash to save'
matches "$(echo /tmp/saved/*)" '/tmp/saved/crash.10 /tmp/saved/crash.9 /tmp/saved/notes'
verdict "save keeps a crash until it is on disk, and saves it once"
ktap_finished
