// SPDX-License-Identifier: GPL-2.0
/* Works out values from DWARF's locations. An image has no memory, so only registers count. */
#include <dwarf.h>
#include <stdint.h>
#include <stdio.h>

#include "debuginfo.h"
#include "variables.h"

struct machine {
	const struct tchan_registers_def *registers;
	u64 stack[16];
	size_t depth;
};

static bool push(struct machine *machine, u64 value)
{
	if (machine->depth == ARRAY_SIZE(machine->stack))
		return false;
	machine->stack[machine->depth++] = value;
	return true;
}

static bool push_register(struct machine *machine, u64 number, u64 offset)
{
	const struct tchan_registers_def *registers = machine->registers;

	return number < tchan_min(registers->count, TCHAN_MAX_REGISTERS) &&
	       push(machine, registers->values[number] + offset);
}

static bool combine(struct machine *machine, u8 atom)
{
	u64 *left, right;

	if (machine->depth < 2)
		return false;
	right = machine->stack[--machine->depth];
	left = &machine->stack[machine->depth - 1];
	if (atom == DW_OP_plus)
		*left += right;
	else if (atom == DW_OP_minus)
		*left -= right;
	else if (atom == DW_OP_mul)
		*left *= right;
	else if (atom == DW_OP_and)
		*left &= right;
	else if (atom == DW_OP_or)
		*left |= right;
	else if (atom == DW_OP_shl && right < 64)
		*left <<= right;
	else if (atom == DW_OP_shr && right < 64)
		*left >>= right;
	else
		return false;
	return true;
}

static bool step(struct machine *machine, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(machine, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(machine, op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(machine, op->atom - DW_OP_breg0, op->number);
	case DW_OP_plus_uconst:
		return push(machine, op->number) && combine(machine, DW_OP_plus);
	default:
		return combine(machine, op->atom);
	}
}

static bool find_value(Dwarf_Die *variable, Dwarf_Addr address,
		       const struct tchan_registers_def *registers, u64 *value)
{
	struct machine machine = { .registers = registers };
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;
	bool known;

	if (!dwarf_formudata(dwarf_attr(variable, DW_AT_const_value, &attribute), (void *)value))
		return true;
	if (dwarf_getlocation_addr(dwarf_attr(variable, DW_AT_location, &attribute), address, &ops,
				   &count, 1) != 1 || !count)
		return false;
	if (count == 1 && ops->atom >= DW_OP_reg0 && ops->atom <= DW_OP_reg31) {
		known = push_register(&machine, ops->atom - DW_OP_reg0, 0);
	} else {
		/* Any other expression gives an address in memory. */
		known = ops[count - 1].atom == DW_OP_stack_value;
		for (size_t i = 0; known && i < count - 1; i++)
			known = step(&machine, &ops[i]);
	}
	if (known && machine.depth)
		*value = machine.stack[machine.depth - 1];
	return known && machine.depth;
}

static const char *enumerator_of(Dwarf_Die *type, u64 value, u64 mask)
{
	Dwarf_Die child;

	for (int end = dwarf_child(type, &child); !end; end = dwarf_siblingof(&child, &child))
		if ((debuginfo_number(&child, DW_AT_const_value, ~value) & mask) == value)
			return dwarf_diename(&child);
	return NULL;
}

static void describe(Dwarf_Die *die, u64 value, struct variable *variable)
{
	char *text = variable->value;
	const size_t room = sizeof(variable->value);
	Dwarf_Attribute attribute;
	Dwarf_Word size, encoding;
	const char *name = NULL;
	Dwarf_Die type;
	u64 mask;

	if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type) ||
	    dwarf_peel_type(&type, &type) || dwarf_aggregate_size(&type, &size) || !size ||
	    size > sizeof(value))
		return;
	mask = U64_MAX >> (64 - 8 * size);
	value &= mask;
	encoding = debuginfo_number(&type, DW_AT_encoding, 0);
	if (dwarf_tag(&type) == DW_TAG_enumeration_type)
		name = enumerator_of(&type, value, mask);
	else if (dwarf_tag(&type) == DW_TAG_pointer_type && !value)
		name = "NULL";
	else if (encoding == DW_ATE_boolean && value <= 1)
		name = value ? "true" : "false";

	if (name)
		snprintf(text, room, "%s", name);
	else if ((encoding == DW_ATE_signed || encoding == DW_ATE_signed_char) && value > mask / 2)
		snprintf(text, room, "%lld", (s64)(value | ~mask));
	else
		snprintf(text, room, encoding && value <= UINT32_MAX ? "%llu" : "%#llx", value);
}

/* The name of the function that the first of @count @scopes is, or lies in. */
static const char *function_of(Dwarf_Die *scopes, int count)
{
	for (int i = 0; i < count; i++)
		if (dwarf_tag(&scopes[i]) != DW_TAG_lexical_block)
			return dwarf_diename(&scopes[i]);
	return NULL;
}

bool variables_visit(const struct tchan_frame_info *frame,
		     const struct tchan_registers_def *registers,
		     void (*visit)(const struct variable *variable, void *context), void *context)
{
	struct code_place code;
	Dwarf_Die *scopes, die;
	int count;

	if (!debuginfo_locate(frame, true, &code))
		return false;
	count = debuginfo_scopes(&code, &scopes);
	for (int i = 0; i < count && dwarf_tag(&scopes[i]) != DW_TAG_compile_unit; i++) {
		for (int end = dwarf_child(&scopes[i], &die); !end;
		     end = dwarf_siblingof(&die, &die)) {
			struct variable variable = {
				.function = function_of(scopes + i, count - i),
				.name = dwarf_diename(&die),
				.is_parameter = dwarf_tag(&die) == DW_TAG_formal_parameter,
			};
			u64 value;

			/* The kernel's macros use names that start with two underscores. */
			if (!variable.function || !variable.name ||
			    !strncmp(variable.name, "__", 2) ||
			    (!variable.is_parameter && dwarf_tag(&die) != DW_TAG_variable))
				continue;
			if (find_value(&die, code.address, registers, &value))
				describe(&die, value, &variable);
			visit(&variable, context);
		}
	}
	free(scopes);
	return true;
}
