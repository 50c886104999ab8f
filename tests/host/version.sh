#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# All that states the version has the one in tracechan_version.h.
#
# needs-guests: no
# shellcheck disable=SC2317 # run_cases calls them

# shellcheck source=lib/host.sh
. "${0%/*}/lib/host.sh"

HEADER=include/uapi/linux/tracechan_version.h
PATH=$PATH:/usr/sbin:/sbin

# dkms_version DIRECTORY: DKMS sources the file in bash, from any working directory.
dkms_version() {
	# shellcheck disable=SC2016 # for the inner shell
	env -C / bash -c '. "$1/dkms.conf" && echo "$PACKAGE_VERSION"' - "$1"
}

# DKMS and dpkg order such numbers alike.
it_is_three_numbers() {
	[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]]
}

tracectl_has_it() {
	is "$(tracectl --version | cut -d' ' -f-2)" "tracectl $version"
}

the_module_has_it() {
	is "$(modinfo -F version kmod/tracechan.ko)" "$version"
}

dkms_follows_the_header() {
	is "$(dkms_version "$PWD")" "$version" && is "$(dkms_version "$other")" 98.7.6
}

the_debian_changelog_has_it() {
	is "$(dpkg-parsechangelog -S Version)" "$version"
}

the_package_build_refuses_another() {
	local output

	! output=$(make -n -C "$other" -f debian/rules binary 2>&1) &&
		has "$output" "debian/changelog has version $version, but * has 98.7.6" &&
		quietly make -n -f debian/rules binary
}

version=$(cpp -P -imacros $HEADER <<< TCHAN_VERSION | xargs)
other="$public/another release"
mkdir "$other"
cp -r --parents debian dkms.conf $HEADER "$other"
sed -i "s/\"$version\"/\"98.7.6\"/" "$other/$HEADER"

run_cases it_is_three_numbers tracectl_has_it the_module_has_it dkms_follows_the_header \
	the_debian_changelog_has_it the_package_build_refuses_another
