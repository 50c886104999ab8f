// SPDX-License-Identifier: GPL-2.0
/* A driver whose calls come at the wrong time, or on a channel that is none. */
#include <linux/console.h>
#include <linux/tracechan.h>

#include "command.h"

#define IO	BIT_ULL(0)

static TCHAN_DEFINE(port, "port", .groups = { "io" }, .mask = IO, .echo_level = TCHAN_ERR);

static struct dentry *dir;

static noinline void call_everything(struct tchan_channel *chan)
{
	struct tchan_timer timer = {};

	TCHAN_LINE(line, chan, 0, TCHAN_ERR);

	tchan_scope(chan, 0, TCHAN_ERR, "scope");

	tchan_verbose(chan, IO, "off %d", 1);
	tchan_err(chan, 0, "error %s", "text");
	tchan_log_stack(chan, IO, TCHAN_ERR, "stack");
	tchan_log_saved_stack(chan, IO, TCHAN_ERR, tchan_stack_save(chan, 0), "saved stack");
	tchan_log_task(chan, IO, TCHAN_ERR, current, "task");
	tchan_hexdump(chan, IO, TCHAN_ERR, "bytes", &timer, sizeof(timer));
	tchan_event(chan, IO, TCHAN_ERR, "event", TCHAN_HEX("x", 1));
	tchan_counter(chan, IO, TCHAN_ERR, "counter", 1);
	tchan_check(chan, IO, !chan);
	tchan_freeze(chan, IO, "freeze");
	tchan_timer_start(chan, IO, TCHAN_ERR, &timer);
	tchan_timer_stop(&timer);
	tchan_timer_log(chan, IO, TCHAN_ERR, "timer", &timer);
	tchan_line_add(&line, "line");
	tchan_line_end(&line);
}

/* "nothing": every call, on NULL and on an error. */
static int run_nothing(char *args)
{
	struct tchan_channel *none[] = { NULL, ERR_PTR(-ENOMEM) };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(none); i++) {
		struct tchan_channel *chan = none[i];

		OPTIMIZER_HIDE_VAR(chan);
		call_everything(chan);
		if (tchan_enabled(chan, 0, TCHAN_ERR) || tchan_any_enabled(chan, 0, 63, TCHAN_ERR))
			return -EINVAL;
		tchan_instance_destroy(tchan_instance_create(chan, "0"));
		tchan_unregister(chan);
	}
	return 0;
}

/* "everything": every call, on the channel as it is. */
static int run_everything(char *args)
{
	call_everything(&port);
	return 0;
}

/* "complain WHEN": an error that is for the kernel log, and a notice that is not. */
static int run_complain(char *args)
{
	tchan_err(&port, IO, "failed %s: %d\n", strim(args), -EIO);
	tchan_notice(&port, 0, "only a notice");
	return 0;
}

static unsigned int console_writes;

static void write_with_error(struct console *console, const char *text, unsigned int length)
{
	/* Enough to tell a loop by, and no lockup if there is one. */
	if (++console_writes < 1000)
		tchan_err(&port, 0, "transmitter is stuck");
}

/* "console": a line is printed on a console whose driver reports an error at each write. */
static int run_console(char *args)
{
	static struct console console = { .name = "stuck", .write = write_with_error };

	console.flags = CON_ENABLED;
	register_console(&console);
	pr_err("a line for the console\n");
	unregister_console(&console);
	return console_writes && console_writes < 1000 ? 0 : -ELOOP;
}

static int run_register(char *args)
{
	return tchan_register(&port);
}

static int run_unregister(char *args)
{
	tchan_unregister(&port);
	return 0;
}

static const struct command commands[] = {
	{ "nothing", run_nothing },
	{ "everything", run_everything },
	{ "complain", run_complain },
	{ "console", run_console },
	{ "register", run_register },
	{ "unregister", run_unregister },
	{}
};

static int __init harmless_init(void)
{
	dir = command_dir_create(commands);
	return 0;
}
module_init(harmless_init);

static void __exit harmless_exit(void)
{
	debugfs_remove(dir);
	tchan_unregister(&port);
}
module_exit(harmless_exit);

MODULE_DESCRIPTION("tracechan test: calls without a recorder behind them");
MODULE_LICENSE("GPL");
