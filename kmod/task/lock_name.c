// SPDX-License-Identifier: GPL-2.0
/*
 * A lock does not say what it is a part of. So each function here supposes that it is a certain
 * member, and looks in the structure around it for a pointer that leads back to that structure.
 */
#include <linux/fs.h>
#include <linux/mm_types.h>
#include <linux/random.h>
#include <linux/siphash.h>

#include "base/snprint.h"
#include "lock_name.h"
#include "lock_owner.h"
#include "peek.h"

static siphash_key_t id_key __ro_after_init;

struct device_name {
	char text[sizeof_field(struct super_block, s_id) + 1];
};

static struct device_name device_of(const struct super_block *sb)
{
	struct device_name name = {};

	tchan_peek_bytes(name.text, sb->s_id, sizeof(sb->s_id));
	return name;
}

static bool name_in_inode(const struct inode *inode, const char *member, char *name)
{
	if (tchan_peek(inode->i_data.host) != inode)
		return false;
	snprintf(name, TCHAN_LOCK_NAME_SIZE, "%s of %s %llu on %s", member,
		 S_ISDIR(tchan_peek(inode->i_mode)) ? "directory" : "inode",
		 (u64)tchan_peek(inode->i_ino), device_of(tchan_peek(inode->i_sb)).text);
	return true;
}

static bool name_in_file_system(const struct super_block *sb, const char *what, char *name)
{
	const struct dentry *root = tchan_peek(sb->s_root);

	if (tchan_peek(root->d_sb) != sb)
		return false;
	snprintf(name, TCHAN_LOCK_NAME_SIZE, "%s %s", what, device_of(sb).text);
	return true;
}

static bool name_in_process(const struct mm_struct *mm, char *name)
{
	const struct task_struct *user = current;
	struct tchan_task leader;

#ifdef CONFIG_MEMCG
	/* The waiter may be reading the memory of another process. */
	if (current->mm != mm)
		user = (const struct task_struct __force *)tchan_peek(mm->owner);
#endif
	if (tchan_peek(user->mm) != mm)
		return false;
	tchan_task_identify(&leader, tchan_peek(user->group_leader));
	if (leader.task)
		snprintf(name, TCHAN_LOCK_NAME_SIZE, "mmap_lock of %s-%d", leader.comm, leader.pid);
	return leader.task;
}

static bool name_rwsem(const struct rw_semaphore *lock, char *name)
{
	return name_in_inode(container_of(lock, struct inode, i_rwsem), "i_rwsem", name) ||
	       name_in_process(container_of(lock, struct mm_struct, mmap_lock), name) ||
	       name_in_inode(container_of(lock, struct inode, i_data.i_mmap_rwsem), "i_mmap_rwsem",
			     name) ||
	       name_in_inode(container_of(lock, struct inode, i_data.invalidate_lock),
			     "invalidate_lock", name) ||
	       name_in_file_system(container_of(lock, struct super_block, s_umount), "s_umount of",
				   name);
}

/* Nobody waits for these locks of a file system until it is being frozen. */
static bool name_freeze_lock(const struct percpu_rw_semaphore *lock, char *name)
{
	unsigned int level;

	for (level = 0; level < SB_FREEZE_LEVELS; level++)
		if (name_in_file_system(container_of(lock - level, struct super_block,
						     s_writers.rw_sem[0]),
					TCHAN_FROZEN_FS_NAME, name))
			return true;
	return false;
}

static int print_anonymous(const void *lock, char *name)
{
	if (tchan_must_hide_pointers())
		return scnprintf(name, TCHAN_LOCK_NAME_SIZE, "#%x", tchan_lock_id(lock));
	return scnprintf(name, TCHAN_LOCK_NAME_SIZE, "#%1p", lock);
}

bool tchan_lock_name(const void *lock, enum tchan_lock_kind kind, char *name)
{
	char *size;

	memset(name, 0, TCHAN_LOCK_NAME_SIZE);
	if ((kind == TCHAN_LOCK_RWSEM && name_rwsem(lock, name)) ||
	    (kind == TCHAN_LOCK_PERCPU_RWSEM && name_freeze_lock(lock, name)))
		return true;

	/* "name+0x20/0x80 [module]" becomes "name+0x20", and "name+0x0/0x20" just "name". */
	snprintf(name, TCHAN_LOCK_NAME_SIZE, "%pS", lock);
	size = strstr(name, "+0x0/") ?: strchrnul(name, '/');
	if (str_has_prefix(name, "0x"))
		size = name + print_anonymous(lock, name);
	memset(size, 0, name + TCHAN_LOCK_NAME_SIZE - size);
	return false;
}

u32 tchan_lock_id(const void *lock)
{
	return (u32)siphash_1u64((unsigned long)lock, &id_key) ?: 1;
}

int tchan_lock_name_init(void)
{
	get_random_bytes(&id_key, sizeof(id_key));
	return 0;
}
