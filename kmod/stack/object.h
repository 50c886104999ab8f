/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel and the loaded modules, with the build ids that match them to debug files. */
#ifndef _TCHAN_OBJECT_H
#define _TCHAN_OBJECT_H

#include <linux/module.h>
#include <uapi/linux/tracechan_image.h>

/* Fills in TCHAN_BUILD_ID_SIZE bytes, with zeros if @module has none. */
void tchan_object_build_id(const struct module *module, u8 *build_id);

/*
 * A holder for sites that are in no module's data, or 0 if there is none: their entries then stay
 * for good. Putting it lets them be reclaimed, once no record needs them. Both may sleep.
 */
u32 tchan_holder_get(void);
void tchan_holder_put(u32 holder);

typedef void (*tchan_module_fn)(struct module *module, void *data);

/*
 * Calls @visit under a spinlock for each loaded module, the oldest first. One that is loading is
 * among them only after its notifiers have heard that it is coming.
 */
void tchan_walk_modules(tchan_module_fn visit, void *data);

/* The next two work in any context, with preemption off. */

/* The dictionary id of the module @name, or of "vmlinux"; 0 if it is not known. */
u32 tchan_object_intern(const char *name, u32 reserve);

/* The holder, as in dictionary.h, that stands for the module at @address until it is unloaded. */
u32 tchan_object_holder(unsigned long address);

int tchan_object_init(void);
void tchan_object_exit(void);

#endif /* _TCHAN_OBJECT_H */
