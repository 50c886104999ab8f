// SPDX-License-Identifier: GPL-2.0
/* Settings files, as editors and people write them. */
#include "apply/script.h"
#include "unit.h"

/* Each line is "NUMBER:" and then each word in <>. */
static const char *split(const char *content)
{
	struct tchan_text text = unit_text();
	char *copy = strdup(content);
	struct script script = { .name = "file", .at = copy, .end = copy + strlen(copy) };
	struct words words;

	while (script_next(&script, &words)) {
		tchan_text_number(&text, script.line, 0, ' ');
		tchan_text_char(&text, ':');
		for (size_t i = 0; i < words.count; i++) {
			tchan_text_char(&text, '<');
			tchan_text_string(&text, words.items[i]);
			tchan_text_char(&text, '>');
		}
		assert_null(words.items[words.count]);
		free(words.items);
	}
	free(copy);
	return unit_string(&text);
}

UNIT_TEST(script_reads_the_same_however_it_was_saved)
{
	static const char *const forms[] = {
		"set nic rx\n\nset usb hub\n",
		"set nic rx\r\n\r\nset usb hub\r\n",
		"set nic rx\r\rset usb hub\r",
		"\xef\xbb\xbfset nic rx\n\n\xef\xbb\xbfset usb hub",
		"\tset\tnic  rx \t\n \t\nset usb hub ",
		"set nic rx # it's \xe2\x80\x9con\xe2\x80\x9d\n# caf\xe9; $x \\\nset 'usb' h\"u\"\\b\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		assert_string_equal(split(forms[i]), "1:<set><nic><rx>3:<set><usb><hub>");
}

UNIT_TEST(script_quotes_as_a_shell_and_expands_nothing)
{
	assert_string_equal(split("a#b '#' '' * ~ rx|tx"), "1:<a#b><#><><*><~><rx|tx>");
	assert_string_equal(split("'$x \\n;' \"`y` \\\" \\n\" a\\ b"),
			    "1:<$x \\n;><`y` \" \\n><a b>");
}
