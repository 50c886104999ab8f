// SPDX-License-Identifier: GPL-2.0
/*
 * /sys/kernel/debug/tracechan. An open file has a reader of its own, so reading it depends on
 * no channel or driver. Lockdown allows these files only because they are read-only, and have
 * no ioctl or mmap. Their modes let anybody try, since a reader need not be root: it is the
 * opener's capabilities that count.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "base/privilege.h"
#include "channel/core.h"
#include "lib/decode/decoder.h"
#include "lib/image/chunk.h"
#include "lib/image/summary.h"
#include "memory/archive.h"
#include "read/reader.h"
#include "debugfs.h"

/**
 * struct history - an open file. Its items are the lines of events, or an image's chunks.
 * @saved: the run; NULL for the live one
 * @name: its one channel, or empty
 * @pattern: points to @name
 * @selection: the channels that @reader reads
 * @as_text: the file shows lines, and not an image
 * @reader: NULL after an error
 * @decoder: NULL for an image
 * @finished: the reader has given all
 * @index: the number of the item in @item, from 0
 * @length: the length of that item; 0 after the last
 * @message: room in which a message is rendered
 * @item: the current line or chunk
 */
struct history {
	struct tchan_saved_run *saved;
	char name[TCHAN_NAME_SIZE];
	const char *pattern;
	struct tchan_selection selection;
	bool as_text;
	struct tchan_reader *reader;
	struct tchan_decoder *decoder;
	bool finished;
	loff_t index;
	size_t length;
	char message[TCHAN_MESSAGE_MAX];
	char item[TCHAN_LINE_MAX] __aligned(TCHAN_CHUNK_ALIGN);
};

static struct dentry *root_dir;
static struct dentry *channels_dir;
static struct dentry *kept_dir;
static DEFINE_MUTEX(kept_dir_lock);

/* NULL at the end. Within one pass, a reader needs no more memory and cannot fail. */
static const struct tchan_chunk *peek_chunk(struct tchan_reader *reader)
{
	while (!tchan_reader_peek(reader) && tchan_reader_is_behind(reader))
		tchan_reader_advance(reader, false);
	return tchan_reader_peek(reader);
}

/* The next two return the length of the next item; 0 at the end. */
static ssize_t next_chunk(struct history *history)
{
	const struct tchan_chunk *chunk = peek_chunk(history->reader);
	struct tchan_chunk *item = (void *)history->item;

	if (history->finished)
		return 0;
	if (chunk) {
		memcpy(history->item, (const void *)chunk, chunk->size);
		tchan_reader_pop(history->reader);
	} else {
		tchan_chunk_seal(item, TCHAN_CHUNK_END, 0, 0);
		history->finished = true;
	}
	return item->size;
}

static ssize_t next_line(struct history *history)
{
	struct tchan_text line = TCHAN_TEXT(history->item);
	const struct tchan_event *event;

	while (!(event = tchan_decoder_next(history->decoder))) {
		const struct tchan_chunk *chunk = peek_chunk(history->reader);
		long taken;

		if (history->finished)
			return 0;
		if (!chunk) {
			tchan_decoder_finish(history->decoder);
			history->finished = true;
			continue;
		}
		taken = tchan_decoder_feed(history->decoder, chunk, chunk->size, false);
		if (taken < 0)
			return taken;
		tchan_reader_pop(history->reader);
		cond_resched();
	}
	tchan_event_line(event, history->message, &line);
	return line.length;
}

static void stop_reading(struct history *history)
{
	tchan_decoder_free(history->decoder);
	tchan_reader_free(history->reader);
	history->decoder = NULL;
	history->reader = NULL;
}

static int start_reading(struct history *history)
{
	stop_reading(history);
	history->finished = false;
	history->index = -1;
	history->reader = tchan_reader_new(&history->selection, history->saved, true);
	history->decoder = history->as_text ? tchan_decoder_new() : NULL;
	if (history->reader && (history->decoder || !history->as_text) &&
	    !tchan_reader_advance(history->reader, false))
		return 0;
	stop_reading(history);
	return -ENOMEM;
}

/* A seek backwards reads the history anew, as it does for the files in /proc. */
static void *history_start(struct seq_file *seq, loff_t *index)
{
	struct history *history = seq->private;

	if (*index < history->index && start_reading(history))
		return ERR_PTR(-ENOMEM);
	while (history->reader && history->index < *index) {
		const ssize_t length = history->as_text ? next_line(history) : next_chunk(history);

		if (length < 0)
			return ERR_PTR(length);
		history->length = length;
		history->index++;
	}
	if (!history->reader)
		return ERR_PTR(-ENOMEM);
	return history->length ? history : NULL;
}

static void *history_next(struct seq_file *seq, void *item, loff_t *index)
{
	++*index;
	return history_start(seq, index);
}

static void history_stop(struct seq_file *seq, void *item)
{
}

static int history_show(struct seq_file *seq, void *item)
{
	const struct history *history = item;

	seq_write(seq, history->item, history->length);
	return 0;
}

static const struct seq_operations history_ops = {
	.start = history_start,
	.next = history_next,
	.stop = history_stop,
	.show = history_show,
};

static void free_history(struct history *history)
{
	stop_reading(history);
	tchan_saved_put(history->saved);
	kvfree(history);
}

static int history_release(struct inode *inode, struct file *file)
{
	free_history(((struct seq_file *)file->private_data)->private);
	return seq_release(inode, file);
}

/* Opens the channel @name, or every channel if @name is empty. */
static int history_open(struct file *file, enum tchan_source source, const char *name, bool as_text)
{
	struct history *history;
	int err;

	if (!tchan_may_read())
		return -EPERM;
	history = kvzalloc(sizeof(*history), GFP_KERNEL_ACCOUNT);
	if (!history)
		return -ENOMEM;
	strscpy(history->name, name, sizeof(history->name));
	history->pattern = history->name;
	history->selection = (struct tchan_selection){ &history->pattern, !!*name, .exact = true };
	history->as_text = as_text;
	history->saved = source == TCHAN_SOURCE_LIVE ? NULL : tchan_archive_get(source);

	if (source != TCHAN_SOURCE_LIVE && !history->saved)
		err = -ENOENT;
	else
		err = start_reading(history) ?: seq_open(file, &history_ops);
	if (err)
		free_history(history);
	else
		((struct seq_file *)file->private_data)->private = history;
	return err;
}

static int channel_open(struct inode *inode, struct file *file)
{
	return history_open(file, TCHAN_SOURCE_LIVE, inode->i_private, true);
}

static int log_open(struct inode *inode, struct file *file)
{
	return history_open(file, (uintptr_t)inode->i_private, "", true);
}

static int image_open(struct inode *inode, struct file *file)
{
	return history_open(file, (uintptr_t)inode->i_private, "", false);
}

/* A lockdown may have begun since the file was opened. */
static ssize_t guarded_read(struct file *file, char __user *buffer, size_t size, loff_t *position)
{
	return tchan_locked_down() ? -EPERM : seq_read(file, buffer, size, position);
}

#define DEFINE_HISTORY_FOPS(name)			\
static const struct file_operations name##_fops = {	\
	.owner = THIS_MODULE,				\
	.open = name##_open,				\
	.read = guarded_read,				\
	.llseek = seq_lseek,				\
	.release = history_release,			\
}

DEFINE_HISTORY_FOPS(channel);
DEFINE_HISTORY_FOPS(log);
DEFINE_HISTORY_FOPS(image);

static int info_show(struct seq_file *seq, void *unused)
{
	struct tchan_saved_run *saved;
	struct tchan_text text = {};

	saved = tchan_archive_get((uintptr_t)seq->private);
	if (!saved)
		return -ENOENT;
	text.size = seq_get_buf(seq, &text.data);
	tchan_run_summary(&saved->bank.header.run, &text);
	seq_commit(seq, text.cut ? -1 : text.length);
	tchan_saved_put(saved);
	return 0;
}

static int info_open(struct inode *inode, struct file *file)
{
	return tchan_may_read() ? single_open(file, info_show, inode->i_private) : -EPERM;
}

static const struct file_operations info_fops = {
	.owner = THIS_MODULE,
	.open = info_open,
	.read = guarded_read,
	.llseek = seq_lseek,
	.release = single_release,
};

static void add_history_files(struct dentry *dir, uintptr_t source)
{
	debugfs_create_file("log", 0444, dir, (void *)source, &log_fops);
	debugfs_create_file("image", 0444, dir, (void *)source, &image_fops);
}

static bool exists(enum tchan_source source)
{
	struct tchan_saved_run *saved = tchan_archive_get(source);
	const bool found = saved;

	tchan_saved_put(saved);
	return found;
}

static struct dentry *add_saved_dir(const char *name, uintptr_t source)
{
	struct dentry *dir = debugfs_create_dir(name, root_dir);

	add_history_files(dir, source);
	debugfs_create_file("info", 0444, dir, (void *)source, &info_fops);
	return dir;
}

static void update_kept_dir(void)
{
	mutex_lock(&kept_dir_lock);
	if (!exists(TCHAN_SOURCE_KEPT)) {
		debugfs_remove(kept_dir);
		kept_dir = NULL;
	} else if (!kept_dir) {
		kept_dir = add_saved_dir("kept", TCHAN_SOURCE_KEPT);
	}
	mutex_unlock(&kept_dir_lock);
}

static int archive_changed(struct notifier_block *block, unsigned long event, void *data)
{
	update_kept_dir();
	return NOTIFY_OK;
}

static struct notifier_block archive_notifier = { .notifier_call = archive_changed };

static int channel_changed(struct notifier_block *block, unsigned long event, void *data)
{
	struct tchan_core *core = data;

	if (event == TCHAN_CHANNEL_SHOW)
		core->debugfs = debugfs_create_file(core->name, 0444, channels_dir,
						    (void *)core->name, &channel_fops);
	else
		debugfs_remove(core->debugfs);
	return NOTIFY_OK;
}

static struct notifier_block channel_notifier = { .notifier_call = channel_changed };

int tchan_debugfs_init(void)
{
	root_dir = debugfs_create_dir(KBUILD_MODNAME, NULL);
	channels_dir = debugfs_create_dir("channels", root_dir);
	add_history_files(root_dir, TCHAN_SOURCE_LIVE);
	if (exists(TCHAN_SOURCE_PREVIOUS))
		add_saved_dir("previous", TCHAN_SOURCE_PREVIOUS);
	blocking_notifier_chain_register(&tchan_archive_notifier, &archive_notifier);
	update_kept_dir();
	return blocking_notifier_chain_register(&tchan_channel_notifier, &channel_notifier);
}

void tchan_debugfs_exit(void)
{
	blocking_notifier_chain_unregister(&tchan_channel_notifier, &channel_notifier);
	blocking_notifier_chain_unregister(&tchan_archive_notifier, &archive_notifier);
	debugfs_remove(root_dir);
}
