// SPDX-License-Identifier: GPL-2.0
#include "pointers.h"
#include "storage.h"

#define NVME_WRITE		0x01
#define NVME_READ		0x02
#define NVME_WRITE_ZEROES	0x08
#define NVME_FLUSH		0x00
#define NVME_COMMAND_TAIL	24

/* Where a SCSI command that moves blocks has its numbers: an offset and a size for each. */
static const struct transfer {
	u8 opcode;
	u8 block[2];
	u8 count[2];
	bool can_unmap;
} transfers[] = {
	{ 0x28, { 2, 4 }, { 7, 2 }, false },	/* READ (10) */
	{ 0x2a, { 2, 4 }, { 7, 2 }, false },	/* WRITE (10) */
	{ 0x2f, { 2, 4 }, { 7, 2 }, false },	/* VERIFY (10) */
	{ 0x41, { 2, 4 }, { 7, 2 }, true },	/* WRITE SAME (10) */
	{ 0x88, { 2, 8 }, { 10, 4 }, false },	/* READ (16) */
	{ 0x8a, { 2, 8 }, { 10, 4 }, false },	/* WRITE (16) */
	{ 0x8f, { 2, 8 }, { 10, 4 }, false },	/* VERIFY (16) */
	{ 0x93, { 2, 8 }, { 10, 4 }, true },	/* WRITE SAME (16) */
};

/* The kernel has nothing to say of TEST UNIT READY, INQUIRY, SYNCHRONIZE CACHE and so on. */
static const u8 plain_opcodes[] = { 0x00, 0x03, 0x12, 0x1a, 0x1b, 0x25, 0x35, 0x4a, 0x5a, 0x85,
				    0x91, 0xa0 };

static u64 big_endian(const u8 *command, const u8 place[2])
{
	u64 number = 0;

	for (size_t i = 0; i < place[1]; i++)
		number = number << 8 | command[place[0] + i];
	return number;
}

static void add(struct tchan_text *text, const char *before, u64 number)
{
	tchan_text_string(text, before);
	tchan_text_number(text, number, 0, ' ');
}

bool scsi_command(const struct node *call, const struct value *operands,
		  struct evaluation *evaluation, struct value *result)
{
	struct tchan_text *text = &evaluation->scratch;
	const u8 *command = operands[0].bytes;
	const size_t start = text->length;

	if (!value_has(&operands[0], 1))
		return false;
	for (const struct transfer *it = transfers; it < transfers + ARRAY_SIZE(transfers); it++) {
		if (*command != it->opcode || !value_has(&operands[0], it->count[0] + it->count[1]))
			continue;
		add(text, "lba=", big_endian(command, it->block));
		add(text, " txlen=", big_endian(command, it->count));
		add(text, " protect=", command[1] >> 5);
		if (it->can_unmap)
			add(text, " unmap=", command[1] >> 3 & 1);
		return return_text(evaluation, start, result);
	}
	*result = value_of_region("-", 1);
	return memchr(plain_opcodes, *command, sizeof(plain_opcodes));
}

/* The operands are the opcode, and the command from its word 10 on. */
bool nvme_command(const struct node *call, const struct value *operands,
		  struct evaluation *evaluation, struct value *result)
{
	struct tchan_text *text = &evaluation->scratch;
	const u64 opcode = operands[0].number;
	const u8 *tail = operands[1].bytes;
	const size_t start = text->length;

	if (!value_has(&operands[1], NVME_COMMAND_TAIL))
		return false;
	if (opcode == NVME_FLUSH) {
		tchan_text_string(text, "cdw10=");
		add_hex_bytes(text, tail, NVME_COMMAND_TAIL, " ");
	} else if (opcode == NVME_READ || opcode == NVME_WRITE || opcode == NVME_WRITE_ZEROES) {
		add(text, "slba=", tchan_load(tail, sizeof(u64)));
		add(text, ", len=", tchan_load(tail + 8, sizeof(u16)));
		tchan_text_string(text, ", ctrl=");
		tchan_text_hex(text, tchan_load(tail + 10, sizeof(u16)));
		add(text, ", dsmgmt=", tchan_load(tail + 12, sizeof(u32)));
		add(text, ", reftag=", tchan_load(tail + 16, sizeof(u32)));
	} else {
		return false;
	}
	return return_text(evaluation, start, result);
}

bool nvme_disk_name(const struct node *call, const struct value *operands,
		    struct evaluation *evaluation, struct value *result)
{
	const size_t start = evaluation->scratch.length;
	struct tchan_word name;

	if (!value_string(&operands[0], &name))
		return false;
	if (!tchan_word_empty(name)) {
		tchan_text_string(&evaluation->scratch, "disk=");
		tchan_text_word(&evaluation->scratch, name);
		tchan_text_string(&evaluation->scratch, ", ");
	}
	return return_text(evaluation, start, result);
}
