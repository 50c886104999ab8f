/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TC_FUZZ_IMAGES_H
#define _TC_FUZZ_IMAGES_H

#include "input/reader.h"

/* Without these, almost every mutation would end at a CRC. @room is for the block's records. */
void fuzz_reseal_block(struct tchan_block *block, size_t room);
void fuzz_reseal_chunks(u8 *data, size_t size);

/* Gives the bytes in @reader->unread to its sink, and frees both. */
void fuzz_read_image(struct reader *reader);

#endif /* _TC_FUZZ_IMAGES_H */
