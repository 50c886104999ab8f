/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's %p and its extensions, on the values of expressions. */
#ifndef TRACECTL_POINTERS_H
#define TRACECTL_POINTERS_H

#include "lib/text/conversion.h"
#include "expression.h"

/* Whether the conversion shows the pointer itself, and not what it points to. */
bool shows_address(const struct tchan_conversion *conversion);

/*
 * Appends what the conversion prints, whose width and precision are final. @value is NULL if
 * it is not known. Returns false if the record lacks what that takes.
 */
bool add_pointer(struct tchan_text *text, const struct tchan_conversion *conversion,
		 const struct value *value);

/* Two hex digits for each byte. */
void add_hex_bytes(struct tchan_text *text, const u8 *bytes, size_t count, const char *separator);

/* As %*pb. Returns false if @bitmap has fewer than @bits. */
bool add_bitmap(struct tchan_text *text, const struct value *bitmap, size_t bits);

#endif /* TRACECTL_POINTERS_H */
