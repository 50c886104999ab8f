/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
#ifndef _UAPI_LINUX_TRACECHAN_VERSION_H
#define _UAPI_LINUX_TRACECHAN_VERSION_H

/*
 * The release of the module, of tracectl and of the packages. dkms.conf reads this line.
 * debian/changelog has to repeat the number, and the packages do not build if it differs.
 */
#define TCHAN_VERSION	"0.1.0"

#endif /* _UAPI_LINUX_TRACECHAN_VERSION_H */
