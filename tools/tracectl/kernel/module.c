// SPDX-License-Identifier: GPL-2.0
/* Loads the kernel module through libkmod, and explains why if that fails. */
#include <libkmod.h>
#include <sys/utsname.h>
#include <syslog.h>
#include <unistd.h>

#include "util/container.h"
#include "util/message.h"
#include "module.h"

#define MODULE_NAME "tracechan"

static _Noreturn void explain(int err)
{
	struct utsname host = {};

	if (err > 0)
		fail("the tracechan module is blacklisted; load it with 'sudo modprobe tracechan'");
	container_require_host_user();
	if (err == -ENOENT) {
		uname(&host);
		fail("the tracechan module is not loaded, nor installed for kernel %s; %s",
		     host.release, "build it with 'make' and run 'sudo insmod kmod/tracechan.ko'");
	}
	if ((err == -EPERM || err == -EACCES) && geteuid())
		fail("the tracechan module is not loaded, and only root can load it; use sudo");
	if (err == -EPERM)
		fail("the tracechan module is not loaded, and loading it is not permitted; %s",
		     "that takes CAP_SYS_MODULE, and under lockdown a signed module");
	if (err == -EKEYREJECTED || err == -ENOKEY)
		fail("this kernel loads only modules signed with a key that it trusts; %s",
		     "sign tracechan.ko, or with DKMS run 'mokutil --import /var/lib/dkms/mok.pub'");
	fail("cannot load the tracechan module: %s; see dmesg, and its options in /etc/modprobe.d",
	     strerror(-err));
}

static struct kmod_ctx *quiet_context(void)
{
	struct kmod_ctx *context = need(kmod_new(NULL, NULL));

	kmod_set_log_priority(context, LOG_CRIT);
	return context;
}

bool module_is_loaded(void)
{
	struct kmod_list *loaded = NULL, *entry;
	struct kmod_ctx *context;
	bool found = false;

	if (!access("/sys/module/" MODULE_NAME "/initstate", F_OK))
		return true;
	/* A container may have /proc/modules and no sysfs. */
	context = quiet_context();
	kmod_module_new_from_loaded(context, &loaded);
	kmod_list_foreach(entry, loaded) {
		struct kmod_module *module = kmod_module_get_module(entry);

		found |= !strcmp(kmod_module_get_name(module), MODULE_NAME);
		kmod_module_unref(module);
	}
	kmod_module_unref_list(loaded);
	kmod_unref(context);
	return found;
}

char *module_options(void)
{
	struct kmod_ctx *context = quiet_context();
	struct kmod_module *module = NULL;
	const char *options = NULL;
	char *copy;

	if (!kmod_module_new_from_name(context, MODULE_NAME, &module))
		options = kmod_module_get_options(module);
	copy = need(strdup(options ?: ""));
	kmod_module_unref(module);
	kmod_unref(context);
	return copy;
}

void module_load(void)
{
	struct kmod_ctx *context = quiet_context();
	struct kmod_list *found = NULL;
	int err = -ENOENT;

	if (!kmod_module_new_from_lookup(context, MODULE_NAME, &found) && found) {
		struct kmod_module *module = kmod_module_get_module(found);

		err = kmod_module_probe_insert_module(module, KMOD_PROBE_APPLY_BLACKLIST,
						      NULL, NULL, NULL, NULL);
		kmod_module_unref(module);
	}
	kmod_module_unref_list(found);
	kmod_unref(context);
	/* A container cannot see the file of a module that the host has loaded. */
	if (err && !module_is_loaded())
		explain(err);
}
