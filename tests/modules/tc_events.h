/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM tc_events

#if !defined(_TC_EVENTS_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TC_EVENTS_H

#include <linux/tracepoint.h>

#define TC_TEN(x)	x x x x x x x x x x
#define TC_SIXTY_BYTES	"A hundred copies of this sentence do not fit in one block."

TRACE_EVENT(tc_number,
	    TP_PROTO(int number, const char *text),
	    TP_ARGS(number, text),
	    TP_STRUCT__entry(__field(int, number) __field(int, twice)
			     __dynamic_array(char, text, strlen(text) + 1)),
	    TP_fast_assign(__entry->number = number; __entry->twice = 2 * number;
			   strscpy(__get_str(text), text, __get_dynamic_array_len(text));),
	    TP_printk("%d %s", __entry->number, __get_str(text)));

TRACE_EVENT(tc_twelve,
	    TP_PROTO(u8 a, int b, u64 c, u8 d, int e, u64 f, u8 g, int h, u64 i, u8 j, int k,
		     u64 l),
	    TP_ARGS(a, b, c, d, e, f, g, h, i, j, k, l),
	    TP_STRUCT__entry(__array(int, all, 12)),
	    TP_fast_assign(const int all[] = { a, b, c, d, e, f, g, h, i, j, k, l };

			   memcpy(__entry->all, all, sizeof(all));),
	    TP_printk("last=%d", __entry->all[11]));

/* Every way in which a kernel address gets into an entry, and two numbers that look like one. */
TRACE_EVENT(tc_pointers,
	    TP_PROTO(const void *object, const void *code, const char *string, u64 number),
	    TP_ARGS(object, code, string, number),
	    TP_STRUCT__entry(__field(const void *, object) __field(unsigned long, as_number)
			     __field(const void *, code) __field(unsigned long, place)
			     __field(const void *, nowhere) __field(const char *, string)
			     __array(unsigned long, pair, 2)
			     __dynamic_array(unsigned long, several, 2)
			     __field(s64, negative) __field(u64, wrapped)),
	    TP_fast_assign(const unsigned long several[] = { (unsigned long)code, 8 };

			   __entry->object = object;
			   __entry->as_number = (unsigned long)object;
			   __entry->code = code;
			   __entry->place = (unsigned long)code + 1;
			   __entry->nowhere = object;
			   __entry->string = string;
			   __entry->pair[0] = 7;
			   __entry->pair[1] = (unsigned long)object;
			   memcpy(__get_dynamic_array(several), several, sizeof(several));
			   __entry->negative = number;
			   __entry->wrapped = number;),
	    TP_printk("name=\"%s\", %p %lx %ps %pS %ps %lld", __entry->string, __entry->object,
		      __entry->as_number, __entry->code, (void *)__entry->place, __entry->nowhere,
		      (s64)__entry->wrapped));

/* With a @fill of 0 it leaves its bytes as they were. */
TRACE_EVENT(tc_bytes,
	    TP_PROTO(u8 fill, unsigned int count),
	    TP_ARGS(fill, count),
	    TP_STRUCT__entry(__array(u8, fixed, 8) __dynamic_array(u8, more, count)),
	    TP_fast_assign(memset(__entry->fixed, fill, fill ? 8 : 0);
			   memset(__get_dynamic_array(more), fill, fill ? count : 0);),
	    TP_printk("%s", __print_hex(__get_dynamic_array(more), __get_dynamic_array_len(more))));

/* Its definition is larger than a block. */
TRACE_EVENT(tc_wordy,
	    TP_PROTO(int number),
	    TP_ARGS(number),
	    TP_STRUCT__entry(__field(int, number)),
	    TP_fast_assign(__entry->number = number;),
	    TP_printk("%s", __print_symbolic(__entry->number,
					     { 0, TC_TEN(TC_TEN(TC_SIXTY_BYTES)) },
					     { 1, "one" })));

/* Nobody has declared this enumerator to ftrace, so only the kernel's BTF has its value. */
TRACE_EVENT(tc_enum,
	    TP_PROTO(int type),
	    TP_ARGS(type),
	    TP_STRUCT__entry(__field(int, type)),
	    TP_fast_assign(__entry->type = type;),
	    TP_printk("%s", __print_symbolic(__entry->type, { PIDTYPE_PGID, "group" })));

TRACE_EVENT(tc_outer,
	    TP_PROTO(int (*inner)(void)),
	    TP_ARGS(inner),
	    TP_STRUCT__entry(__field(int, before) __field(int, result) __field(unsigned long, ip)),
	    TP_fast_assign(__entry->before = 41; __entry->result = inner();
			   __entry->ip = _RET_IP_;),
	    TP_printk("%d %d %ps", __entry->before, __entry->result, (void *)__entry->ip));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE tc_events
#include <trace/define_trace.h>
