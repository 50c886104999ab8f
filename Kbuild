# SPDX-License-Identifier: GPL-2.0
ifneq ($(filter 2.% 3.% 4.% 5.% 6.0,$(VERSION).$(PATCHLEVEL)),)
$(error tracechan needs Linux 6.1 or later, and these are the headers of $(KERNELVERSION))
endif

subdir-ccflags-y := -I$(src)/include
obj-m := kmod/
