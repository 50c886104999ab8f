# SPDX-License-Identifier: GPL-2.0
# A driver's Kbuild file includes this, in place of client.mk, to have the driver's printk() and
# its kin recorded too. The headers in port/ then come before the kernel's of the same names.

include $(dir $(lastword $(MAKEFILE_LIST)))client.mk

# Stable kernels have gained this function, and for the others a driver may bring its own.
KBUILD_CPPFLAGS += $(shell grep -qsw dev_warn_probe $(srctree)/include/linux/dev_printk.h && \
		     echo -D__TCHAN_HAVE_WARN_PROBE)

LINUXINCLUDE := -I$(tracechan_include)port $(LINUXINCLUDE) -I$(tracechan_include)
