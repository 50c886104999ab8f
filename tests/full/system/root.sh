# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the scripts that make a disk: the root directory of a clean Debian system.

# shellcheck source=tests/vm/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../vm/lib.sh"

"$VM/need" bubblewrap e2fsprogs mmdebstrap
release=$(< "$("$VM/kernel" 6.1)/release")
root=$(mktemp -d -p "$CACHE")
trap 'as_root rm -rf "$root"' EXIT

bootstrap() (
	# It hands a descriptor to sh, which knows only the first ten.
	exec 3>&- 8>&- 9>&-
	as_root mmdebstrap --variant=apt --include="systemd-sysv,dkms,linux-headers-$release" \
		--skip=cleanup/apt/lists bookworm root.tar "$MIRROR" \
		"deb $MIRROR-security bookworm-security main"
)

# Fills $root with a system that has systemd, DKMS and the headers of Linux $release.
unpack_base() {
	local base

	base=$(cached "$CACHE/system/$release" bootstrap)
	as_root tar -xf "$base/root.tar" -C "$root"
}

# Runs a command in $root. It sees neither the host's /sys nor its disks, and can load no
# module or kernel.
in_root() {
	as_root bwrap --bind "$root" / --dev /dev --proc /proc --chdir /root --clearenv \
		--cap-drop CAP_SYS_BOOT --cap-drop CAP_SYS_MODULE --cap-drop CAP_SYS_ADMIN \
		--setenv PATH /usr/sbin:/usr/bin:/sbin:/bin "$@"
}

# prepare_root PART FILE...: puts the files and those of system/PART in /root, and runs "prepare".
prepare_root() {
	as_root cp -r "${@:2}" "$TOP/tests/full/system"/{scenario.service,"$1"/*} \
		"$VM"/guest/bin/tc-{expect,reset-after} "$root/root"
	as_root mkdir "$root/out"
	in_root ./prepare "$release"
}
