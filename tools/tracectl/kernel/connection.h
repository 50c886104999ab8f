/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The process's one connection to the module, as the callers of this folder see it.
 *
 * A call with "try" in its name returns 0 or -errno. Any other call that fails ends the
 * process with a message.
 */
#ifndef TRACECTL_CONNECTION_H
#define TRACECTL_CONNECTION_H

/* Fails with "cannot @action", and the kernel's reason why the last call returned @err. */
_Noreturn void kernel_fail(int err, const char *action);

/* Sleeps as output_idle() does, but only until the alarm that the last read asked for. */
void kernel_await_alarm(int milliseconds);

/* Closes the socket, which ends its reader and its claim. The next call connects anew. */
void kernel_disconnect(void);

#endif /* TRACECTL_CONNECTION_H */
