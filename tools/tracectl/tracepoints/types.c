// SPDX-License-Identifier: GPL-2.0
#include "types.h"

/* The kernel's names for integers that print formats cast to. Any other name is not known. */
static const struct {
	struct type type;
	const char *const *names;
} typedefs[] = {
#define NAMES(...)	(const char *const []){ __VA_ARGS__, NULL }
	{ { .size = 1, .is_bool = true }, NAMES("bool", "_Bool") },
	{ { .size = 1 }, NAMES("u8", "__u8", "uint8_t", "u_char", "blk_status_t") },
	{ { .size = 2 }, NAMES("u16", "__u16", "uint16_t", "ushort", "__le16", "__be16", "__sum16",
			       "umode_t") },
	{ TYPE_UNSIGNED, NAMES("u32", "__u32", "uint32_t", "uint", "__le32", "__be32", "__wsum",
			       "gfp_t", "fmode_t", "blk_opf_t", "dev_t", "OM_uint32", "uid_t",
			       "isolate_mode_t", "vm_fault_t", "req_flags_t", "__poll_t", "gid_t",
			       "slab_flags_t", "tid_t", "ext4_lblk_t", "fop_flags_t") },
	{ TYPE_ULONG, NAMES("u64", "__u64", "uint64_t", "ulong", "__le64", "__be64", "size_t",
			    "uintptr_t", "sector_t", "ino_t", "pgoff_t", "dma_addr_t", "blkcnt_t",
			    "phys_addr_t", "vm_flags_t", "pteval_t", "pmdval_t", "pudval_t") },
	{ { .size = 1, .is_signed = true }, NAMES("s8", "__s8", "int8_t") },
	{ { .size = 2, .is_signed = true }, NAMES("s16", "__s16", "int16_t") },
	{ TYPE_INT, NAMES("s32", "__s32", "int32_t", "pid_t", "__kernel_rwf_t") },
	{ TYPE_LONG, NAMES("s64", "__s64", "int64_t", "ssize_t", "loff_t", "off_t", "ktime_t",
			   "time64_t") },
};

static const char *const keywords[] = {
	"const", "volatile", "signed", "unsigned", "char", "short", "int", "long", "void",
	"struct", "union", "enum", NULL
};

struct type type_promoted(struct type type)
{
	return type.size && type.size < sizeof(int) ? (struct type)TYPE_INT : type;
}

struct type type_common(struct type a, struct type b)
{
	a = a.is_pointer ? (struct type)TYPE_ULONG : type_promoted(a);
	b = b.is_pointer ? (struct type)TYPE_ULONG : type_promoted(b);
	if (a.size != b.size)
		return a.size > b.size ? a : b;
	return a.is_signed ? b : a;
}

static bool is_among(struct tchan_word word, const char *const *names)
{
	while (*names && !is_word(word, *names))
		names++;
	return *names;
}

static const struct type *find_typedef(struct tchan_word word)
{
	for (size_t i = 0; i < ARRAY_SIZE(typedefs); i++)
		if (is_among(word, typedefs[i].names))
			return &typedefs[i].type;
	return NULL;
}

bool type_starts_with(struct tchan_word word)
{
	return is_among(word, keywords) || find_typedef(word);
}

struct type type_named(const struct tchan_word *words, size_t count, bool char_is_signed)
{
	struct type type = TYPE_INT;
	bool has_sign = false;

	for (size_t i = 0; i < count; i++) {
		const struct tchan_word word = words[i];

		if (is_word(word, "unsigned") || is_word(word, "signed")) {
			type.is_signed = is_word(word, "signed");
			has_sign = true;
		} else if (is_word(word, "char") || is_word(word, "void")) {
			type.size = 1;
			type.is_signed = has_sign ? type.is_signed : char_is_signed;
		} else if (is_word(word, "short")) {
			type.size = 2;
		} else if (is_word(word, "long")) {
			type.size = 8;
		} else if (find_typedef(word)) {
			type = *find_typedef(word);
		} else if (!is_among(word, keywords)) {
			return (struct type){ .is_rectangle = is_word(word, "drm_rect") };
		}
	}
	return type;
}
