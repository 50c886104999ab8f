// SPDX-License-Identifier: GPL-2.0
#include "base/kernel_file.h"
#include "survival.h"

/*
 * Zeroed RAM looks unused, and so passes every check. These parts of a run are never zero. A reset
 * can tear one copy of the header, but that leaves its first word as it was.
 */
static bool has_landmarks(const struct tchan_bank *bank)
{
	const struct tchan_chunk *spare = tchan_bank_spare_header(bank->base, bank->header.size);
	struct tchan_bank found;

	return tchan_bank_read_header(&found, bank->base) && tchan_bank_has_first_site(bank) &&
	       (!(bank->header.flags & TCHAN_BANK_SPARE) ||
		(spare && spare->sync == TCHAN_CHUNK_SYNC));
}

static int check_intact(const struct tchan_saved_run *saved)
{
	static const struct tchan_selection everything;
	struct tchan_recovery *recovery;
	bool damaged;

	if (!has_landmarks(&saved->bank))
		return -EBADMSG;
	recovery = tchan_recovery_new(&saved->bank, &saved->contents, &everything);
	if (!recovery)
		return -ENOMEM;
	damaged = tchan_recovery_finds_damage(recovery);
	tchan_recovery_free(recovery);
	return damaged ? -EBADMSG : 0;
}

struct tchan_survival tchan_survival_of(const struct tchan_saved_run *latest)
{
	const struct tchan_survival nothing = {};
	const struct tchan_bank_header *header;
	char boot_id[UUID_STRING_LEN];
	int err;

	if (!latest || !tchan_read_boot_id(boot_id))
		return nothing;
	header = &latest->bank.header;
	/* Reloads of the module soon overwrite the evidence, so each run hands it on. */
	if (!memcmp(header->run.boot_id, boot_id, sizeof(boot_id)))
		return (struct tchan_survival){ header->earlier_run,
						header->flags & TCHAN_BANK_AFTER_DAMAGE };
	/* A run that was started without /proc does not say which boot it belongs to. */
	if (!*header->run.boot_id && header->run.ending != TCHAN_ENDING_UNKNOWN)
		return nothing;
	err = check_intact(latest);
	return err == -ENOMEM ? nothing : (struct tchan_survival){ latest->bank.number, err };
}
