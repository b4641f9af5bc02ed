# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the scripts that source this use them
#
# What the scripts share: where things are, errors, and the cache.

set -euo pipefail
shopt -s inherit_errexit

scripts=$(CDPATH='' cd -P "${BASH_SOURCE[0]%/*}" && pwd)
top=${scripts%/*}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/pagelab

# Debian keeps modprobe and depmod off a user's PATH.
PATH+=:/usr/sbin:/sbin
# A calling make's options and job server are not meant for the makes below.
unset MAKEFLAGS MAKELEVEL MFLAGS

# Architectures go by Debian's names.
case $HOSTTYPE in
x86_64) host_arch=amd64 ;;
aarch64) host_arch=arm64 ;;
*) host_arch=$HOSTTYPE ;;
esac
declare -A machine_of=([amd64]=x86_64 [arm64]=aarch64 [i386]=i686)
declare -A kbuild_arch_of=([amd64]=x86 [arm64]=arm64 [i386]=x86)

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

# A script's opening comment is its help.
show_help() {
	sed -n '4,/^$/s/^# \?//p' "$0"
}

usage_error() {
	say "$* (try --help)"
	exit 2
}

# Print a short name for the text on standard input.
digest() {
	local sum

	sum=$(sha256sum)
	echo "${sum:0:12}"
}

# An installed copy cannot build in itself. Its files keep their old mtimes, so
# each installation starts a new folder.
build=$top/build
[[ ! -e $top/INSTALLED ]] || build=$cache/build/$(stat -c '%n %z' "$top/INSTALLED" | digest)
build=$(realpath -m "${PAGELAB_BUILD:-$build}")

# cross_prefix ARCH: print what stands before "gcc" for that architecture.
cross_prefix() {
	[[ $1 == "$host_arch" ]] || echo "${machine_of[$1]}-linux-gnu-"
}

# Kbuild splits paths at spaces, commas and colons, and expands the rest.
kbuild_accepts() {
	[[ $1 != *[[:space:],:\;\'\"\`\\\$\#%\&\(\)\<\>\|\*\?=]* ]]
}

# package_names COLUMN GROUP...: print the groups' packages, one a line, by
# their Debian (1), Fedora (2) or Arch (3) names.
package_names() {
	awk -v column="$1" -v groups=" ${*:2} " 'NF && index(groups, " " $1 " ") {
		name = NF == 2 ? $2 : $(column + 1)
		if (name != "-")
			print name
	}' "$scripts/packages" | LC_ALL=C sort -u
}

# count_results [FILE...]: the closing line for what tap.awk printed. It fails on any fault.
count_results() {
	awk '/^ok/ { passed++ } /^not ok/ { failed++ }
		END { print passed + 0 " passed, " failed + 0 " failed"; exit !passed || failed }' "$@"
}

# cached NAME COMMAND...: print the path of the cache's folder NAME, after
# running COMMAND in it if it is new. Others see it whole or not at all, so
# COMMAND works under another name; $final is the one the folder will have.
cached() {
	local final=$cache/$1
	shift
	if [[ ! -d $final ]]; then
		kbuild_accepts "$cache" ||
			die "the kernel cannot build under $cache; set XDG_CACHE_HOME to a plainer path"
		mkdir -p "${final%/*}"
		(
			flock 9
			[[ ! -d $final ]] || exit 0
			rm -rf "$final.part"
			mkdir "$final.part"
			cd "$final.part"
			"$@" >&2 </dev/null 9>&-
			mv "$final.part" "$final"
		) 9>"$final.lock"
	fi
	echo "$final"
}
