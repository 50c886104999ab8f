/* SPDX-License-Identifier: GPL-2.0 */
/* Counting, and going through, the 1 to 34 arguments of a macro. Not for drivers to use. */
#ifndef _LINUX_TRACECHAN_EACH_H
#define _LINUX_TRACECHAN_EACH_H

#include <linux/compiler_types.h>

#define __TCHAN_35TH(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16,	\
		     _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30,	\
		     _31, _32, _33, _34, n, ...) n
#define __TCHAN_COUNT(...)									\
	__TCHAN_35TH(__VA_ARGS__, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20,	\
		     19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)

/* f(a), f(b), ... */
#define __TCHAN_EACH(f, ...)	__PASTE(__TCHAN_EACH, __TCHAN_COUNT(__VA_ARGS__))(f, __VA_ARGS__)
#define __TCHAN_EACH1(f, a)		f(a)
#define __TCHAN_EACH2(f, a, ...)	f(a), __TCHAN_EACH1(f, __VA_ARGS__)
#define __TCHAN_EACH3(f, a, ...)	f(a), __TCHAN_EACH2(f, __VA_ARGS__)
#define __TCHAN_EACH4(f, a, ...)	f(a), __TCHAN_EACH3(f, __VA_ARGS__)
#define __TCHAN_EACH5(f, a, ...)	f(a), __TCHAN_EACH4(f, __VA_ARGS__)
#define __TCHAN_EACH6(f, a, ...)	f(a), __TCHAN_EACH5(f, __VA_ARGS__)
#define __TCHAN_EACH7(f, a, ...)	f(a), __TCHAN_EACH6(f, __VA_ARGS__)
#define __TCHAN_EACH8(f, a, ...)	f(a), __TCHAN_EACH7(f, __VA_ARGS__)
#define __TCHAN_EACH9(f, a, ...)	f(a), __TCHAN_EACH8(f, __VA_ARGS__)
#define __TCHAN_EACH10(f, a, ...)	f(a), __TCHAN_EACH9(f, __VA_ARGS__)
#define __TCHAN_EACH11(f, a, ...)	f(a), __TCHAN_EACH10(f, __VA_ARGS__)
#define __TCHAN_EACH12(f, a, ...)	f(a), __TCHAN_EACH11(f, __VA_ARGS__)
#define __TCHAN_EACH13(f, a, ...)	f(a), __TCHAN_EACH12(f, __VA_ARGS__)
#define __TCHAN_EACH14(f, a, ...)	f(a), __TCHAN_EACH13(f, __VA_ARGS__)
#define __TCHAN_EACH15(f, a, ...)	f(a), __TCHAN_EACH14(f, __VA_ARGS__)
#define __TCHAN_EACH16(f, a, ...)	f(a), __TCHAN_EACH15(f, __VA_ARGS__)
#define __TCHAN_EACH17(f, a, ...)	f(a), __TCHAN_EACH16(f, __VA_ARGS__)
#define __TCHAN_EACH18(f, a, ...)	f(a), __TCHAN_EACH17(f, __VA_ARGS__)
#define __TCHAN_EACH19(f, a, ...)	f(a), __TCHAN_EACH18(f, __VA_ARGS__)
#define __TCHAN_EACH20(f, a, ...)	f(a), __TCHAN_EACH19(f, __VA_ARGS__)
#define __TCHAN_EACH21(f, a, ...)	f(a), __TCHAN_EACH20(f, __VA_ARGS__)
#define __TCHAN_EACH22(f, a, ...)	f(a), __TCHAN_EACH21(f, __VA_ARGS__)
#define __TCHAN_EACH23(f, a, ...)	f(a), __TCHAN_EACH22(f, __VA_ARGS__)
#define __TCHAN_EACH24(f, a, ...)	f(a), __TCHAN_EACH23(f, __VA_ARGS__)
#define __TCHAN_EACH25(f, a, ...)	f(a), __TCHAN_EACH24(f, __VA_ARGS__)
#define __TCHAN_EACH26(f, a, ...)	f(a), __TCHAN_EACH25(f, __VA_ARGS__)
#define __TCHAN_EACH27(f, a, ...)	f(a), __TCHAN_EACH26(f, __VA_ARGS__)
#define __TCHAN_EACH28(f, a, ...)	f(a), __TCHAN_EACH27(f, __VA_ARGS__)
#define __TCHAN_EACH29(f, a, ...)	f(a), __TCHAN_EACH28(f, __VA_ARGS__)
#define __TCHAN_EACH30(f, a, ...)	f(a), __TCHAN_EACH29(f, __VA_ARGS__)
#define __TCHAN_EACH31(f, a, ...)	f(a), __TCHAN_EACH30(f, __VA_ARGS__)
#define __TCHAN_EACH32(f, a, ...)	f(a), __TCHAN_EACH31(f, __VA_ARGS__)
#define __TCHAN_EACH33(f, a, ...)	f(a), __TCHAN_EACH32(f, __VA_ARGS__)
#define __TCHAN_EACH34(f, a, ...)	f(a), __TCHAN_EACH33(f, __VA_ARGS__)

/* Takes the parentheses off a list that follows it. */
#define __TCHAN_UNWRAP(...)	__VA_ARGS__

#endif /* _LINUX_TRACECHAN_EACH_H */
