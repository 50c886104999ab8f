/* SPDX-License-Identifier: GPL-2.0 */
/* The settings files that come with tracectl. */
#ifndef TRACECTL_PROFILES_H
#define TRACECTL_PROFILES_H

#include <stdbool.h>

#include "util/words.h"

/* Returns the path of the profile, which stays for as long as the process does; or NULL. */
char *profile_find(const char *name);

/* Fails, since @word names neither a file nor a profile. */
_Noreturn void profile_refuse(const char *word);

/* Lists them. @at_boot has the paths of the machine's settings files. */
void profiles_print(bool json, struct words at_boot);

#endif /* TRACECTL_PROFILES_H */
