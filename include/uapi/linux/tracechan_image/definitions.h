/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/* Definitions. Each precedes its first use; a repeat changes nothing. */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_DEFINITIONS_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_DEFINITIONS_H

#include <linux/types.h>

/* The largest chunk. Only a site can be larger than a block. */
#define TCHAN_DEFINITION_MAX	12288

#define TCHAN_CHANNEL_VOLATILE	0x1	/* its rings are not in reserved RAM */
#define TCHAN_CHANNEL_PARTLY	0x2	/* with the flag above: but some of its records are */

/**
 * struct tchan_channel_def - a channel
 * @groups: the bits that have a name
 * @flags: TCHAN_CHANNEL_*
 * @reserved: 0
 * @names: the channel's, then one for each bit of @groups from the lowest,
 *	each ended by a NUL
 *
 * A driver that comes back with other groups gets a new id under its old name.
 */
struct tchan_channel_def {
	__u64 groups;
	__u32 flags;
	__u32 reserved;
	char names[];
};

/*
 * The text of a log or check is a printk format. That of any other site is a name,
 * followed by a descriptor for each field. The arguments named here come first.
 */
enum tchan_site_type {
	TCHAN_SITE_LOG,
	TCHAN_SITE_CHECK,	/* the first conversion is the condition that failed */
	TCHAN_SITE_DECISION,	/* the name is the action */
	TCHAN_SITE_EVENT,
	TCHAN_SITE_BEGIN,	/* 64-bit start in ns, which with the task identifies the scope */
	TCHAN_SITE_END,		/* 64-bit start and duration, in ns */
	TCHAN_SITE_TIMER,	/* 64-bit total ns, number of intervals, and longest in ns */
	TCHAN_SITE_COUNTER,	/* signed 64-bit value */
	TCHAN_SITE_HEXDUMP,	/* 64-bit length, and a blob with the first of those bytes */
	TCHAN_SITE_TRACEPOINT,	/* the entry, as TCHAN_ARG_REST. Its descriptors are of members. */
};

/*
 * A descriptor is TCHAN_FIELD_START, a kind, the field's name, and for a count
 * TCHAN_FIELD_UNIT and the unit. Integers are 64-bit.
 *
 * For an enum or flags, TCHAN_FIELD_UNIT is followed by the rows of a table. A row is a 64-bit
 * value in hex digits, a '=', its name, and TCHAN_FIELD_ROW.
 */
#define TCHAN_FIELD_START	"\037"
#define TCHAN_FIELD_UNIT	"\036"
#define TCHAN_FIELD_ROW		"\035"

#define TCHAN_FIELD_REASON	"R"	/* no argument: the name is the reason */
#define TCHAN_FIELD_COUNT	"n"	/* signed */
#define TCHAN_FIELD_BYTES	"b"
#define TCHAN_FIELD_BYTES_OF	"B"	/* two arguments: the part and the total */
#define TCHAN_FIELD_PERCENT	"p"	/* signed */
#define TCHAN_FIELD_DURATION	"d"	/* signed ns */
#define TCHAN_FIELD_RATIO	"r"	/* two arguments: a signed value, and what stands for 1 */
#define TCHAN_FIELD_STRING	"s"	/* a blob */
#define TCHAN_FIELD_HEX		"x"
#define TCHAN_FIELD_ERRNO	"e"	/* signed, in Linux's generic numbering */
#define TCHAN_FIELD_ENUM	"E"	/* signed */
#define TCHAN_FIELD_FLAGS	"f"

/*
 * A tracepoint's entry is laid out as in ftrace's buffer, but its first TCHAN_ENTRY_HEADER bytes
 * are not stored. Offsets count them all the same. The descriptor of a member is
 * TCHAN_FIELD_START, a kind, the member's name, TCHAN_FIELD_UNIT, and then "OFFSET SIZE TYPE":
 * two decimal numbers, and the C type as ftrace has it, such as "char[16]" or "__data_loc u8[]".
 *
 * A locator is 32 bits: the offset of some bytes in the lower half, and their number in the
 * upper. A member whose type starts with "__rel_loc" counts that offset from its own end.
 */
#define TCHAN_ENTRY_HEADER	8
#define TCHAN_ENTRY_MAX		2048

#define TCHAN_MEMBER_SIGNED	"i"
#define TCHAN_MEMBER_UNSIGNED	"u"
#define TCHAN_MEMBER_POINTER	"p"	/* unsigned, and shown in hex */
#define TCHAN_MEMBER_CHARS	"c"	/* text, up to any NUL */
#define TCHAN_MEMBER_ARRAY	"a"	/* of unsigned elements; the type ends in their number */
#define TCHAN_MEMBER_SIGNED_ARRAY "A"
#define TCHAN_MEMBER_STRING	"s"	/* a locator of text, up to any NUL */
#define TCHAN_MEMBER_BYTES	"b"	/* a locator of anything else; with size 0, the rest */
/* In place of these two pointers stands a locator of text, and in the upper half their hash. */
#define TCHAN_MEMBER_SYMBOL	"y"	/* what the format's %ps or %pS printed */
#define TCHAN_MEMBER_POINTED	"t"	/* what its %s printed */
/* The last descriptor. All after the kind is ftrace's "print fmt", with enums as numbers. */
#define TCHAN_MEMBER_FORMAT	"F"

/* The first two arguments are not the text's: a 64-bit mask, a 32-bit level. */
#define TCHAN_SITE_DYNAMIC	0x1
/* All 64-bit arguments are stored first, in order, then all 32-bit ones. */
#define TCHAN_SITE_PACKED	0x2
/* The next argument is not the text's either: the 32-bit id of the record's stack. */
#define TCHAN_SITE_STACK	0x4
/* Nor are the next three: a 32-bit thread id, and its name in two 64-bit halves. */
#define TCHAN_SITE_TASK		0x8
/* Its records are the messages of sites that did not fit in the dictionary. */
#define TCHAN_SITE_STAND_IN	0x10

/* Arguments are stored without alignment. A '*' in a format is one of them. */
enum tchan_arg_kind {
	TCHAN_ARG_32,
	TCHAN_ARG_64,
	TCHAN_ARG_BLOB,		/* a __u16 of TCHAN_BLOB_*, then the bytes */
	TCHAN_ARG_REST,		/* the rest of the payload, with its padding */
};

#define TCHAN_BLOB_LENGTH	0x3fff
#define TCHAN_BLOB_CUT		0x4000	/* it met the record limit */
#define TCHAN_BLOB_TEXT		0x8000	/* formatted at the call: print it as it is */

/**
 * struct tchan_site_def - a call site
 * @mask: its groups, unless TCHAN_SITE_DYNAMIC
 * @line: in the source file
 * @type: enum tchan_site_type
 * @level: enum tchan_level, unless TCHAN_SITE_DYNAMIC
 * @flags: TCHAN_SITE_*
 * @nr_args: those that @flags adds, and at most TCHAN_MAX_ARGS others
 * @data: an enum tchan_arg_kind byte for each argument; then the text, file,
 *	function and module, each ended by a NUL
 */
struct tchan_site_def {
	__u64 mask;
	__u32 line;
	__u8 type;
	__u8 level;
	__u8 flags;
	__u8 nr_args;
	__u8 data[];
};

#define TCHAN_BUILD_ID_SIZE	20

/**
 * struct tchan_object_def - the kernel, or a module
 * @build_id: its GNU build id, or all zeros
 * @name: "vmlinux" or the module's, ended by a NUL
 */
struct tchan_object_def {
	__u8 build_id[TCHAN_BUILD_ID_SIZE];
	char name[];
};

/**
 * struct tchan_frame_def - a return address, or where an exception struck
 * @object: the id of the code that holds it, or 0
 * @symbol: as %pB prints it, "name+0x1a/0x40 [module]"; "?" if it has none
 */
struct tchan_frame_def {
	__u32 object;
	char symbol[];
};

/* Stacks, frames and objects share the ids from TCHAN_ID_FIRST_STACK up. */
#define TCHAN_STACK_NONE	0
#define TCHAN_STACK_TABLE_FULL	1
#define TCHAN_ID_FIRST_STACK	0x100000
#define TCHAN_MAX_FRAMES	48

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_DEFINITIONS_H */
