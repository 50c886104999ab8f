# SPDX-License-Identifier: GPL-2.0
# What tracectl is made of, for its own Makefile and for those of its tests. Each of them
# lies two folders below the top, and defines $(compile).

PKG_CONFIG ?= pkg-config

packages := libkmod yajl libisal libdw libelf libsystemd smartcols libtraceevent libkdumpfile
includes = -I../../include/uapi -I../../kmod -I../../tools/tracectl \
	   $(shell $(PKG_CONFIG) --cflags $(packages))
libraries = $(shell $(PKG_CONFIG) --libs $(packages) libnl-genl-3.0)

# Only kernel/ speaks netlink, so only its files can find the headers of libnl.
obj/tools/tracectl/kernel/%.o: packages += libnl-genl-3.0

# All but main.c. The objects go under obj/, since those beside kmod/lib's sources are kbuild's.
shared_objects := $(patsubst ../../%.c,obj/%.o, \
	$(wildcard ../../kmod/lib/*/*.c ../../tools/tracectl/*/*.c))

makefiles := $(MAKEFILE_LIST)

obj/%.o: ../../%.c $(makefiles)
	@mkdir -p $(@D)
	$(compile)

%.o: %.c $(makefiles)
	$(compile)

-include $(wildcard *.d) $(shared_objects:.o=.d)
