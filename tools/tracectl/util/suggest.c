// SPDX-License-Identifier: GPL-2.0
/* Finding the name that someone meant to type. */
#include <stdint.h>
#include <sys/param.h>

#include "lib/text/platform.h"
#include "suggest.h"

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/*
 * Counts the insertions, deletions, replacements and swaps of neighbouring letters that turn
 * @a into @b. A difference in letter case does not count.
 */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	u8 cost[TCHAN_NAME_SIZE][TCHAN_NAME_SIZE];

	if (a_length >= TCHAN_NAME_SIZE || b_length >= TCHAN_NAME_SIZE)
		return SIZE_MAX;
	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			int best;

			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
			best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
	const char *typed = suggestion->typed;
	size_t length = strlen(typed);
	size_t whole = edit_distance(typed, length, name, strlen(name));
	size_t base = edit_distance(typed, length, name, strcspn(name, "."));
	size_t distance = MIN(whole, base);
	bool abbreviated = length && !strncasecmp(typed, name, length);

	if (distance > 1 + length / 5 && !abbreviated)
		return;
	if (!suggestion->best || distance < suggestion->distance) {
		suggestion->best = name;
		suggestion->distance = distance;
	}
}
