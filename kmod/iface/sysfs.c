// SPDX-License-Identifier: GPL-2.0
/* /sys/kernel/tracechan. A write can only return an errno, so its cause goes to the log. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kobject.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/sysfs.h>

#include "base/privilege.h"
#include "builtin/sources.h"
#include "channel/change.h"
#include "channel/claim.h"
#include "channel/settings.h"
#include "history/incident.h"
#include "memory/run.h"
#include "sysfs.h"

/* Removing it waits for its files' methods, so they need no reference to the core. */
struct channel_dir {
	struct kobject kobj;
	struct tchan_core *core;
};

struct channel_attribute {
	struct attribute attr;
	ssize_t (*show)(const struct tchan_core *core, enum tchan_setting setting, char *buffer);
	int (*store)(struct tchan_core *core, enum tchan_setting setting, const char *text,
		     struct tchan_text *why);
	enum tchan_setting setting;	/* for the methods that serve several */
};

static struct kobject *root_dir;
static struct kobject *channels_dir;

static ssize_t mask_show(const struct tchan_core *core, enum tchan_setting setting, char *buffer)
{
	return sysfs_emit(buffer, "0x%llx\n", tchan_settings_in_force(core, setting));
}

static ssize_t level_show(const struct tchan_core *core, enum tchan_setting setting, char *buffer)
{
	return sysfs_emit(buffer, "%s\n", tchan_level_name(tchan_settings_in_force(core, setting)));
}

static ssize_t on_check_show(const struct tchan_core *core, enum tchan_setting setting,
			     char *buffer)
{
	return sysfs_emit(buffer, "%s\n", tchan_on_check_name(tchan_settings_get(core, setting)));
}

/* As with "tracectl set", a channel's settings are also those of its instances. */
static int change_family(const struct tchan_core *core, const struct tchan_settings *settings,
			 struct tchan_text *why)
{
	struct tchan_change change = { .base = core, .settings = *settings, .why = *why };
	int err;

	/* Its holder may be removing this file, and so waiting for us. */
	if (!mutex_trylock(&tchan_channels_lock)) {
		schedule_timeout_interruptible(1);
		return restart_syscall();
	}
	err = tchan_change_make(&change);
	mutex_unlock(&tchan_channels_lock);
	*why = change.why;
	if (change.refusal && !why->length)
		tchan_text_string(why, change.refusal);
	return err;
}

static int setting_store(struct tchan_core *core, enum tchan_setting setting, const char *text,
			 struct tchan_text *why)
{
	struct tchan_settings settings = {};

	settings.texts[setting] = text;
	return change_family(core, &settings, why);
}

static ssize_t groups_show(const struct tchan_core *core, enum tchan_setting unused, char *buffer)
{
	unsigned int bit;
	int length = 0;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (core->groups[bit])
			length += sysfs_emit_at(buffer, length, "0x%llx %s\n", BIT_ULL(bit),
						core->groups[bit]);
	return length;
}

static ssize_t size_show(const struct tchan_core *core, enum tchan_setting unused, char *buffer)
{
	return sysfs_emit(buffer, "%u\n", READ_ONCE(core->nr_blocks) * TCHAN_BLOCK_SIZE);
}

static int size_store(struct tchan_core *core, enum tchan_setting unused, const char *text,
		      struct tchan_text *why)
{
	u64 bytes;

	return tchan_parse_size(text, &bytes, why) ?:
	       change_family(core, &(const struct tchan_settings){ .size = bytes ?: 1 }, why);
}

#define SETTING_ATTRIBUTE(file, kind, which)				\
	struct channel_attribute file##_attribute = {			\
		.attr = { .name = #file, .mode = 0644 },		\
		.show = kind##_show,					\
		.store = setting_store,					\
		.setting = TCHAN_SETTING_##which,			\
	}

static SETTING_ATTRIBUTE(mask, mask, MASK);
static SETTING_ATTRIBUTE(level, level, LEVEL);
static SETTING_ATTRIBUTE(stack_mask, mask, STACK_MASK);
static SETTING_ATTRIBUTE(echo_level, level, ECHO_LEVEL);
static SETTING_ATTRIBUTE(on_check, on_check, ON_CHECK);
static struct channel_attribute groups_attribute = __ATTR_RO(groups);

/* A write may evict another channel, and so remove a file of the same lock class. */
static struct channel_attribute size_attribute =
	__ATTR_IGNORE_LOCKDEP(size, 0644, size_show, size_store);

static struct attribute *channel_attrs[] = {
	&mask_attribute.attr,
	&level_attribute.attr,
	&stack_mask_attribute.attr,
	&echo_level_attribute.attr,
	&on_check_attribute.attr,
	&groups_attribute.attr,
	&size_attribute.attr,
	NULL
};
ATTRIBUTE_GROUPS(channel);

static struct tchan_core *core_of(struct kobject *kobj)
{
	return container_of(kobj, struct channel_dir, kobj)->core;
}

static ssize_t channel_show(struct kobject *kobj, struct attribute *attr, char *buffer)
{
	const struct channel_attribute *attribute = container_of(attr, typeof(*attribute), attr);

	return attribute->show(core_of(kobj), attribute->setting, buffer);
}

static ssize_t channel_store(struct kobject *kobj, struct attribute *attr, const char *text,
			     size_t count)
{
	const struct channel_attribute *attribute = container_of(attr, typeof(*attribute), attr);
	struct tchan_text why = { .size = TCHAN_WHY_SIZE };
	struct tchan_core *core = core_of(kobj);
	int err;

	if (!tchan_privileged() || !attribute->store)
		return -EPERM;
	why.data = kmalloc(why.size, GFP_KERNEL);
	if (!why.data)
		return -ENOMEM;

	/* sysfs cuts a longer write into pages, and each would be taken for the whole. */
	if (count >= PAGE_SIZE || strlen(text) + 1 < count) {
		tchan_text_string(&why, count >= PAGE_SIZE ? "too long" : "a NUL byte in the text");
		err = -EINVAL;
	} else {
		err = attribute->store(core, attribute->setting, text, &why);
	}
	if (why.length)
		pr_warn("%s: %s: %.*s\n", core->name, attr->name, (int)why.length, why.data);
	kfree(why.data);
	return err ?: count;
}

static void channel_release(struct kobject *kobj)
{
	kfree(container_of(kobj, struct channel_dir, kobj));
}

static const struct sysfs_ops channel_ops = {
	.show = channel_show,
	.store = channel_store,
};

static const struct kobj_type channel_type = {
	.release = channel_release,
	.sysfs_ops = &channel_ops,
	.default_groups = channel_groups,
};

static int add_channel(struct tchan_core *core)
{
	struct channel_dir *dir = kzalloc(sizeof(*dir), GFP_KERNEL);
	int err;

	if (!dir)
		return -ENOMEM;
	dir->core = core;
	err = kobject_init_and_add(&dir->kobj, &channel_type, channels_dir, "%s", core->name);
	if (err)
		kobject_put(&dir->kobj);
	else
		core->sysfs = &dir->kobj;
	return err;
}

static int channel_changed(struct notifier_block *block, unsigned long event, void *data)
{
	struct tchan_core *core = data;

	if (event == TCHAN_CHANNEL_SHOW)
		return notifier_from_errno(add_channel(core));
	kobject_del(core->sysfs);
	kobject_put(core->sysfs);
	return NOTIFY_OK;
}

static struct notifier_block channel_notifier = { .notifier_call = channel_changed };

static ssize_t frozen_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	tchan_incident_settle();
	return sysfs_emit(buffer, "%d\n", !!tchan_run_frozen());
}

typedef int setting_writer(const char *text, struct tchan_text *why);

static ssize_t store_with(setting_writer *write, const struct kobj_attribute *attr,
			  const char *text, size_t count)
{
	char cause[256];
	struct tchan_text why = TCHAN_TEXT(cause);

	if (!tchan_privileged())
		return -EPERM;
	if (!write(text, &why))
		return count;
	pr_warn("%s: %.*s\n", attr->attr.name, (int)why.length, why.data);
	return -EINVAL;
}

static int write_frozen(const char *text, struct tchan_text *why)
{
	char digit, extra;

	if (sscanf(text, " %c %c", &digit, &extra) != 1 || (digit != '0' && digit != '1')) {
		tchan_text_string(why, "write 0 or 1");
		return -EINVAL;
	}
	tchan_incident_settle();
	if (digit == '1')
		tchan_run_freeze(TCHAN_FROZEN_USER);
	else
		tchan_run_thaw();
	return 0;
}

static ssize_t frozen_store(struct kobject *kobj, struct kobj_attribute *attr, const char *text,
			    size_t count)
{
	return store_with(write_frozen, attr, text, count);
}

static ssize_t on_oops_show(struct kobject *kobj, struct kobj_attribute *attr, char *buffer)
{
	return sysfs_emit(buffer, "%s\n", tchan_on_oops_name());
}

static ssize_t on_oops_store(struct kobject *kobj, struct kobj_attribute *attr, const char *text,
			     size_t count)
{
	return store_with(tchan_on_oops_set, attr, text, count);
}

static ssize_t lock_min_wait_ns_show(struct kobject *kobj, struct kobj_attribute *attr,
				     char *buffer)
{
	return sysfs_emit(buffer, "%llu\n", READ_ONCE(tchan_locks_min_wait_ns));
}

static int write_min_wait(const char *text, struct tchan_text *why)
{
	u64 ns;
	const int err = tchan_parse_duration(text, &ns, why);

	if (!err)
		tchan_own_min_wait_set(ns);
	return err;
}

static ssize_t lock_min_wait_ns_store(struct kobject *kobj, struct kobj_attribute *attr,
				      const char *text, size_t count)
{
	return store_with(write_min_wait, attr, text, count);
}

static struct kobj_attribute lock_min_wait_ns_attribute = __ATTR_RW(lock_min_wait_ns);
static struct kobj_attribute frozen_attribute = __ATTR_RW(frozen);
static struct kobj_attribute on_oops_attribute = __ATTR_RW(on_oops);

static struct attribute *root_attrs[] = {
	&frozen_attribute.attr,
	&on_oops_attribute.attr,
	&lock_min_wait_ns_attribute.attr,
	NULL
};

static const struct attribute_group root_group = { .attrs = root_attrs };

int tchan_sysfs_init(void)
{
	int err = -ENOMEM;

	root_dir = kobject_create_and_add(KBUILD_MODNAME, kernel_kobj);
	if (!root_dir)
		return err;
	channels_dir = kobject_create_and_add("channels", root_dir);
	if (channels_dir)
		err = sysfs_create_group(root_dir, &root_group);
	if (err) {
		kobject_put(channels_dir);
		kobject_put(root_dir);
		return err;
	}
	blocking_notifier_chain_register(&tchan_channel_notifier, &channel_notifier);
	return 0;
}

void tchan_sysfs_exit(void)
{
	blocking_notifier_chain_unregister(&tchan_channel_notifier, &channel_notifier);
	sysfs_remove_group(root_dir, &root_group);
	kobject_put(channels_dir);
	kobject_put(root_dir);
}
