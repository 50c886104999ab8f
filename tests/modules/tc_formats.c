// SPDX-License-Identifier: GPL-2.0
/* Every kind of printk conversion and argument, each beside what snprintf() gives. */
#include <linux/blkdev.h>
#include <linux/fs.h>
#include <linux/in.h>
#include <linux/in6.h>
#include <linux/ioport.h>
#include <linux/irq_work.h>
#include <linux/mm.h>
#include <linux/netdev_features.h>

#include "oracle.h"

#define LONG_TEXT	3000
#define ADDRESS		"%px"

/* Hides a value from the compiler, which would warn about NULL or a long output. */
#define OPAQUE(value) ({ typeof(value) __v = (value); OPTIMIZER_HIDE_VAR(__v); __v; })

static u8 bytes[80];

static void check_integers(void)
{
	CHECK("no arguments");
	CHECK("100%% concatenated in " KBUILD_MODNAME);
	CHECK("%d %i %u %x %X %o", INT_MIN, -1, UINT_MAX, 0xdeadbeef, 0xcafe, 0755);
	CHECK("%ld %lu %lld %llu %llx", LONG_MIN, ULONG_MAX, LLONG_MIN, ULLONG_MAX, 1ULL << 63);
	CHECK("%hd %hu %hx %hhd %hhu %hhx", 0x18000, -1, 0x12345, 0x180, -1, 0x1ff);
	CHECK("%zd %zu %zx %td", (ssize_t)-5, SIZE_MAX, sizeof(bytes), (ptrdiff_t)-7);
	CHECK("%8.8x|%#x|%#o|%#x|%#o|%+d|% d|%-6d|%06d", 0xbeef, 255, 8, 0, 0, 1, 2, 3, -4);
	CHECK("%.0d|%.5d|%*d|%*d|%.*d|%*.*d", 0, -42, 6, 1, -6, 2, 4, 3, 8, 5, 4);
	CHECK("%c%c|%3c|%-3c|", 'o', 'k', 'r', 'l');
	CHECK("before %c after", 0);
	CHECK("%d %llu %d %llu %c %lx", 1, 2ULL << 40, 3, 4ULL << 40, '5', 6UL << 40);
	CHECK_VARIABLE("no arguments");
	CHECK_VARIABLE("%d %llu %d", -1, 2ULL << 40, 3);
}

static void check_argument_types(void)
{
	static const char constant[] = "const array";
	struct {
		unsigned int flag:1;
		int negative:5;
		u64 narrow:20;
		u64 wide:40;
		bool truth:1;
	} bits = { 1, -9, 0xabcde, 0xfedcba9876, true };
	enum { BELOW = -3, ABOVE = 7 } choice = BELOW;
	unsigned char raw[] = "unsigned";
	char array[32] = "array";
	bool truth = true;
	char letter = 'x';

	CHECK("%u %d %x %llx %d", bits.flag, bits.negative, bits.narrow, (u64)bits.wide,
	      bits.truth);
	CHECK("%s %u %d", array, bits.flag, bits.negative);
	CHECK("%d %c %d %d %d", truth, letter, letter, choice, ABOVE);
	CHECK("%d %d %u %u %x", (s8)-128, (s16)-32768, (u8)255, (u16)65535, (s8)-1);
	CHECK("%s %s %s %s %s", array, constant, raw, "literal", __func__);
	CHECK("%s %d %c %d", raw, truth, letter, (s8)-2);
	CHECK(ADDRESS " " ADDRESS " %ps", array, &array, check_integers);
}

#define LIST(...)	__VA_ARGS__
#define TEN_FORMATS	"%d %llx %u %ld %c %hx %zu %o %lld %x "
#define TEN_VALUES(n)	LIST(-(n), (n) * 0x100000001ULL, (n) + 2U, -3L - (n), 'a' + (n), \
			     0x10005 + (n), (size_t)(n), 7 + (n), LLONG_MIN + (n), ~(n))

static void check_many_arguments(void)
{
	CHECK(TEN_FORMATS TEN_FORMATS "%d %llu", TEN_VALUES(1), TEN_VALUES(2), 21, 22ULL);
	CHECK("%s " TEN_FORMATS TEN_FORMATS "%pM", "first", TEN_VALUES(1), TEN_VALUES(2), bytes);
	CHECK(TEN_FORMATS TEN_FORMATS TEN_FORMATS "%d %llu",
	      TEN_VALUES(1), TEN_VALUES(2), TEN_VALUES(3), 31, 32ULL);
	CHECK("%s " TEN_FORMATS TEN_FORMATS TEN_FORMATS "%pS",
	      "first", TEN_VALUES(1), TEN_VALUES(2), TEN_VALUES(3), check_integers);
	CHECK_VARIABLE(TEN_FORMATS TEN_FORMATS TEN_FORMATS "%d %llu",
		       TEN_VALUES(1), TEN_VALUES(2), TEN_VALUES(3), 31, 32ULL);
	CHECK_VARIABLE(TEN_FORMATS TEN_FORMATS TEN_FORMATS "%.*s",
		       TEN_VALUES(1), TEN_VALUES(2), TEN_VALUES(3), 4, "last one");
}

static void check_strings(void)
{
	CHECK("%s", "");
	CHECK("%8s|%-8s|%.3s|%8.3s|%.0s|%2s", "ab", "cd", "efghi", "jklmn", "o", "pqrs");
	CHECK("%.*s|%.*s|%*s|%*.*s|", 2, "abc", OPAQUE(-1), "def", -5, "g", 6, 2, "hij");
	CHECK("%s", "%d %s %n in an argument");
	CHECK("gr\xc3\xbc\xc3\x9f %s", "\xe2\x82\xac \"quoted\" \xff");
	CHECK("one newline goes\n");
	CHECK("only one %d\n\n", 1);
	CHECK("%s", "from an argument\n");
	CHECK("\n");
	CHECK("1 %d\n2 %s\n3\t%x\n4 %pI4\n5 %llu\n6\n7 %c\n8 %pM\n9 %zd\n10 %s\n",
	      1, "two", 3, bytes, 5ULL, '7', bytes, (ssize_t)-9, "ten");
}

static void check_addresses(void)
{
	struct sockaddr_in6 six = {
		.sin6_family = AF_INET6,
		.sin6_port = htons(443),
		.sin6_addr.s6_addr = { 0x20, 0x01, 0x0d, 0xb8, [15] = 1 },
		.sin6_scope_id = 3,
	};
	struct sockaddr_in four = {
		.sin_family = AF_INET,
		.sin_port = htons(8080),
		.sin_addr.s_addr = htonl(0x0a000201),
	};
	const void *ip = &four.sin_addr;

	CHECK("%pI4 %pi4 %pI4h %pI4n %pI4l %pI4b %pi4h", ip, ip, ip, ip, ip, ip, ip);
	CHECK("%20pI4|%-20pI4|%*pi4|%pI4:%u", ip, ip, 18, ip, ip, 80);
	CHECK("%pI6 %pi6 %pI6c", &six.sin6_addr, &six.sin6_addr, &six.sin6_addr);
	CHECK("%pISpc %pISpc %pIS %piS %pISpcs", &four, &six, &four, &four, &six);
	CHECK("%pM %pMF %pMR %pm %pmR|%20pM|%-20pm|", bytes, bytes, bytes, bytes, bytes, bytes,
	      bytes);
	CHECK("%pU %pUb %pUB %pUl %pUL", bytes, bytes, bytes, bytes, bytes);
}

static void check_buffers(void)
{
	static const unsigned long bitmap[] = { 0xf0000000000001f5, 0x8003 };
	static const char escapes[] = "a b\n\t\"\\\a\0\377z";

	CHECK("%*ph|%*phC|%*phD|%*phN", 6, bytes, 5, bytes, 4, bytes, 3, bytes);
	CHECK("%ph|%4ph|%*ph|%*ph|", bytes, bytes, 0, bytes, -3, bytes);
	CHECK("%*phN|%*ph", 64, bytes, 80, bytes);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat"
	CHECK("%*.*ph|%.2ph|%3.*phC", 5, 2, bytes, bytes, 7, bytes);
#pragma GCC diagnostic pop
	CHECK("%*pb %*pbl %*pb %*pbl|", 80, bitmap, 80, bitmap, 9, bitmap, 0, bitmap);
	CHECK("%*pbl", cpumask_pr_args(cpu_possible_mask));
	CHECK("%*pE %*pEhp %*pEo %pE", 11, escapes, 11, escapes, 11, escapes, escapes);
}

static void check_kernel_objects(void)
{
	const void *inside = OPAQUE((void *)check_strings) + 4;
	struct resource resource = DEFINE_RES_MEM(0xfed00000, SZ_4K);
	netdev_features_t features = NETIF_F_SG;
	phys_addr_t physical = 0x123456789;
	time64_t when = 1700000000;
	dma_addr_t dma = 0xfee00000;
	u32 fourcc = 0x3231564e;
	gfp_t gfp = GFP_KERNEL;

	CHECK("%pS %ps %pB %pSR %pSb", inside, inside, inside, inside, inside);
	CHECK("%pS %ps %30ps| %pS", kfree, kfree, kfree, (void *)0x1234);
	CHECK("%p " ADDRESS " %20p|%-20px|", bytes, bytes, bytes, bytes);
	CHECK("%pe %pe %pe %12pe|", ERR_PTR(-ENOMEM), ERR_PTR(-4000), bytes, ERR_PTR(-EIO));
	CHECK("%pa %pap %pad", &physical, &physical, &dma);
	CHECK("%pR %pr", &resource, &resource);
	CHECK("%ptT %ptTd %ptTt %ptTs", &when, &when, &when, &when);
	CHECK("%pNF %pGg %p4cc", &features, &gfp, &fourcc);
}

static void check_bad_pointer(const void *bad)
{
	const char *text = bad;

	CHECK("%s|%10s|%.3s|%d", text, text, text, 1);
	CHECK("%p " ADDRESS " %pe %pS", bad, bad, bad, bad);
	CHECK("%pI4|%20pI4|%pM|%pI6c|%pU|%d", bad, bad, bad, bad, bad, 2);
	CHECK("%*ph|%*ph|%*pb|%*pE|%d", 12, bad, 0, bad, 8, bad, 4, bad, 3);
	CHECK("%pd %pD %pa %pR %pV %ptT", bad, bad, bad, bad, bad, bad);
}

/* Logs @format through %pV, and expects what @reads_as gives. */
static __printf(2, 3) void check_nested(const char *reads_as, const char *format, ...)
{
	va_list args;
	struct va_format inner = { reads_as, &args };

	va_start(args, format);
	expect("%d [%pV] %s", 1, &inner, "after");
	inner.fmt = format;
	tchan_info(&formats, 0, "%d [%pV] %s", 1, &inner, "after");
	va_end(args);
}

static void check_restricted_and_nested(void)
{
	expect("%p|%20p|%d", bytes, bytes, 1);
	tchan_info(&formats, 0, "%pK|%20pK|%d", bytes, bytes, 1);
	check_nested("%s %p %%pK %d", "%s %pK %%pK %d", "key", bytes, 2);
	check_nested("%*d %pI4 %llx %.2s", "%*d %pI4 %llx %.2s", 5, -1, bytes, ~0ULL, "abc");
}

/* What the arguments point to is wiped and freed before anything reads the record. */
static int check_freed(void)
{
	struct {
		struct block_device device;
		struct gendisk disk;
		char text[16];
		u8 address[16];
	} *gone = kzalloc(sizeof(*gone), GFP_KERNEL);
	struct file *file;

	if (!gone)
		return -ENOMEM;
	gone->device.bd_disk = &gone->disk;
	strscpy(gone->disk.disk_name, "nvme0n1", sizeof(gone->disk.disk_name));
	strscpy(gone->text, "soon freed", sizeof(gone->text));
	memcpy(gone->address, bytes, sizeof(gone->address));
	CHECK("%s %pg %pI4 %pM %pI6 %*ph", gone->text, &gone->device, gone->address, gone->address,
	      gone->address, 16, gone->address);
	kfree_sensitive(gone);

	file = filp_open("/proc/sys/kernel/osrelease", O_RDONLY, 0);
	if (IS_ERR(file))
		return PTR_ERR(file);
	CHECK("%pd %pd2 %pD %pD4 %12pd|", file->f_path.dentry, file->f_path.dentry, file, file,
	      file->f_path.dentry);
	return filp_close(file, NULL);
}

/* vmalloc() leaves the next page unmapped, so one byte too many is an oops. */
static int check_page_end(void)
{
	char *page = vmalloc(PAGE_SIZE), *end;

	if (!page)
		return -ENOMEM;
	end = page + PAGE_SIZE;
	memset(page, 'u', PAGE_SIZE);
	CHECK("%.*s|%.*s|%.*s|%.*s", 1, end - 1, 5, end - 5, 8, end - 8, 301, end - 301);
	CHECK("%.3s|%10.7s|%.0s|%.*s|", end - 3, end - 7, end, 0, end);
	CHECK("%pI4 %pM %*ph %ph %*ph|", end - 4, end - 6, 3, end - 3, end - 1, 0, end);
	CHECK("%*phN", 100, end - 64);
	end[-1] = '\0';
	CHECK("%s|%s|%.100s", end - 1, end - 4, end - 10);
	vfree(page);
	return 0;
}

static const char *long_text(unsigned int length)
{
	static char text[LONG_TEXT + 1];
	unsigned int i;

	for (i = 0; i < LONG_TEXT; i++)
		text[i] = 'a' + (i + i / 26) % 26;
	return OPAQUE(text + LONG_TEXT - length);
}

static void check_longest(void)
{
	CHECK("%s", long_text(1024));
	CHECK("%d %s %d", 1, long_text(2048), 2);
	CHECK("%s|%s", long_text(1000), long_text(1048));
	CHECK("%*d", OPAQUE(4000), 1);
	check_nested("%s", "%s", long_text(1500));
}

/* whole: calls within the limits. */
static int run_whole(char *args)
{
	unsigned int i;

	for (i = 0; i < sizeof(bytes); i++)
		bytes[i] = 0xa1 + i * 37;

	check_integers();
	check_argument_types();
	check_many_arguments();
	check_strings();
	check_addresses();
	check_buffers();
	check_kernel_objects();
	check_bad_pointer(OPAQUE(NULL));
	check_bad_pointer(OPAQUE(ERR_PTR(-EINVAL)));
	check_bad_pointer(OPAQUE((void *)16));
	check_restricted_and_nested();
	check_longest();
	return check_freed() ?: check_page_end();
}

/* oversized: calls past the limits. */
static int run_oversized(char *args)
{
	CHECK("%s", long_text(2049));
	CHECK("%d %s %d", 1, long_text(LONG_TEXT), 2);
	CHECK("%s|%d|%s|%d|%s", long_text(1500), 1, long_text(1501), 2, "end");
	CHECK("%s|%pS|%d", long_text(2040), check_strings, 1);
	CHECK("%s|%*ph|%d", long_text(2040), 64, bytes, 1);
	CHECK("%s|%pI4|%d", long_text(2046), bytes, 1);
	CHECK("%-3500s|%d", long_text(LONG_TEXT), 1);
	CHECK("%s|%2500s|%d", long_text(1100), long_text(2000), 1);
	CHECK("%*d|%d", OPAQUE(5000), 1, 2);
	CHECK("%*pE|%d", LONG_TEXT, long_text(LONG_TEXT), 1);
	check_nested("%s", "%s", long_text(LONG_TEXT));
	return 0;
}

static __printf(1, 2) void log_nested(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	tchan_vlog(&formats, 0, TCHAN_INFO, format, args);
	va_end(args);
}

static void log_restricted(const char *context)
{
	TCHAN_LINE(line, &formats, 0, TCHAN_INFO);

	tchan_info(&formats, 0, "%s " ADDRESS " %p %pK", context, bytes, bytes, bytes);
	log_nested("%s " ADDRESS " %p %pK", context, bytes, bytes, bytes);
	tchan_line_add(&line, "%s " ADDRESS " %p %pK", context, bytes, bytes, bytes);
	tchan_line_end(&line);
}

static void log_in_interrupt(struct irq_work *work)
{
	log_restricted("interrupt");
}

/* restricted: a context, and then one address by %px, %p and %pK, through each way to log. */
static int run_restricted(char *args)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(log_in_interrupt);

	log_restricted("task");
	irq_work_queue(&work);
	irq_work_sync(&work);
	return 0;
}

/* The switch that slab_debug sets is read-only after the boot, so this maps it again. */
static int set_unhashed(bool unhashed)
{
	const bool *flag = __symbol_get("no_hash_pointers");
	struct page *page;
	void *alias;

	if (!flag)
		return -ENOENT;
	page = virt_to_page(lm_alias(flag));
	alias = vmap(&page, 1, VM_MAP, PAGE_KERNEL);
	if (!alias)
		return -ENOMEM;
	*(bool *)(alias + offset_in_page(flag)) = unhashed;
	vunmap(alias);
	return 0;
}

/* unhashed 0|1: whether %p shows addresses from now on. */
static int run_unhashed(char *args)
{
	bool unhashed;

	return kstrtobool(args, &unhashed) ?: set_unhashed(unhashed);
}

static const struct command commands[] = {
	{ "restricted", run_restricted },
	{ "unhashed", run_unhashed },
	{ "whole", run_whole },
	{ "oversized", run_oversized },
	{}
};

static int __init tc_formats_init(void)
{
	return oracle_init(commands);
}
module_init(tc_formats_init);
module_exit(oracle_exit);

MODULE_DESCRIPTION("tracechan test: printk conversions");
MODULE_LICENSE("GPL");
