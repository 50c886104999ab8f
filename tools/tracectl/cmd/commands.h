/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The entry point of each command. It takes the arguments from the name of the command on. It
 * returns if the command has succeeded, and otherwise ends the process with a message.
 */
#ifndef TRACECTL_COMMANDS_H
#define TRACECTL_COMMANDS_H

void cmd_apply(int argc, char **argv);
void cmd_clear(int argc, char **argv);
void cmd_dump(int argc, char **argv);
void cmd_events(int argc, char **argv);
void cmd_explain(int argc, char **argv);
void cmd_export(int argc, char **argv);
void cmd_freeze(int argc, char **argv);
void cmd_list(int argc, char **argv);
void cmd_locks(int argc, char **argv);
void cmd_mark(int argc, char **argv);
void cmd_report(int argc, char **argv);
void cmd_save(int argc, char **argv);
void cmd_set(int argc, char **argv);
void cmd_setup(int argc, char **argv);
void cmd_sites(int argc, char **argv);
void cmd_sleeps(int argc, char **argv);
void cmd_stats(int argc, char **argv);
void cmd_status(int argc, char **argv);
void cmd_stream(int argc, char **argv);
void cmd_thaw(int argc, char **argv);
void cmd_threads(int argc, char **argv);
void cmd_trigger(int argc, char **argv);

#endif /* TRACECTL_COMMANDS_H */
