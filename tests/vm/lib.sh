# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Shared by the scripts that run on the host.

set -euo pipefail
shopt -s inherit_errexit nullglob

VM=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
TOP=$(realpath "$VM/../..")
CACHE=$(realpath -m "${TRACECHAN_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tracechan}")
# This checkout's build directories, one for each kernel.
BUILDS=$CACHE/build/$(sha256sum <<< "$TOP" | cut -c-8)${TRACECHAN_BUILD_TAG:+-$TRACECHAN_BUILD_TAG}
KERNELS=(6.1 6.12)
MIRROR=${TRACECHAN_MIRROR:-http://deb.debian.org/debian}
PATH=$PATH:/usr/sbin:/sbin

# A calling make's variables, KDIR above all, are not meant for our builds.
unset MAKEFLAGS MAKELEVEL MFLAGS KDIR

say() {
	echo "${0##*/}: $*" >&2
}

die() {
	say "$@"
	exit 1
}

# Prints the comment at the top of the script and exits with status $1.
usage() {
	sed -n '3,/^$/s/^# \?//p' "$0" >&$(($1 ? 2 : 1))
	exit "$1"
}

as_root() {
	if ((EUID)); then
		sudo "$@"
	else
		"$@"
	fi
}

# Background jobs ignore Ctrl-C, and would leave their guests running.
kill_descendants() {
	local child

	for child in $(pgrep -P "$1"); do
		# Stopped first, or it would go on to its next test.
		kill -STOP "$child" 2> /dev/null || continue
		kill_descendants "$child"
		kill -KILL "$child"
	done
}

# A fresh machine has no package lists, and stale ones name files that are gone.
retry_after_apt_update() {
	"$@" && return
	say "updating the package lists"
	as_root apt-get -qq update >&2
	"$@"
}

# cached DIR COMMAND...: unless DIR exists, runs COMMAND in an empty directory
# that then becomes DIR. Prints DIR.
cached() {
	local dir=$1
	shift

	if [[ ! -d $dir ]]; then
		mkdir -p "${dir%/*}"
		(
			flock 9
			[[ -d $dir ]] && exit
			rm -rf "$dir.new"
			mkdir "$dir.new"
			cd "$dir.new"
			"$@" >&2
			mv "$dir.new" "$dir"
		) 9> "$dir.lock"
	fi
	echo "$dir"
}

# Makes apt see only these sources, for architecture $1, until APT_CONFIG is unset.
use_sources() {
	local apt=$PWD/apt architecture=$1
	shift

	mkdir -p "$apt"/{lists/partial,cache,parts}
	printf 'deb %s main\n' "$@" > "$apt/sources.list"
	touch "$apt/status"
	printf '%s "%s";\n' Dir::Etc::SourceList "$apt/sources.list" Dir::Etc::SourceParts "$apt/parts" \
		Dir::State::Lists "$apt/lists" Dir::State::status "$apt/status" Dir::Cache "$apt/cache" \
		APT::Architecture "$architecture" APT::Architectures:: "$architecture" \
		APT::Sandbox::User "$(id -un)" > "$apt/config"
	export APT_CONFIG=$apt/config
	apt-get -qq update
}

# Unpacks Debian packages into the current directory, without installing them.
unpack() {
	say "downloading $*"
	apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@" || return
	printf '%s\0' ./*.deb | xargs -0 -P "$(nproc)" -I{} dpkg-deb -x {} . || return
	rm ./*.deb
}
