// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: workloads connections|fences COUNT
 *
 * What the profiles "network" and "gpu" record. The connections are to a listener of its own on
 * loopback, and the fences are those of the virtual GPU vgem.
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* The C library's kernel headers lack those of DRM. */
struct dumb_buffer {
	uint32_t height, width, bpp, flags, handle, pitch;
	uint64_t size;
};

struct fence_attach {
	uint32_t handle, flags, fence, pad;
};

struct fence_signal {
	uint32_t fence, flags;
};

#define CREATE_DUMB	_IOWR('d', 0xb2, struct dumb_buffer)
#define FENCE_ATTACH	_IOWR('d', 0x41, struct fence_attach)
#define FENCE_SIGNAL	_IOW('d', 0x42, struct fence_signal)

static int check(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return (int)result;
}

static void transfer(int from, int to, size_t size)
{
	static char data[16384];

	check(send(from, data, size, 0), "send");
	if (recv(to, data, size, MSG_WAITALL) != (ssize_t)size)
		err(1, "recv");
}

/* Each carries a short request and a reply of 16K. */
static void connections(long count)
{
	struct sockaddr_in place = {
		.sin_family = AF_INET,
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	const int listener = check(socket(AF_INET, SOCK_STREAM, 0), "socket");
	struct sockaddr *address = (struct sockaddr *)&place;
	socklen_t size = sizeof(place);

	check(bind(listener, address, size), "bind");
	check(listen(listener, 1), "listen");
	check(getsockname(listener, address, &size), "getsockname");
	while (count--) {
		const int client = check(socket(AF_INET, SOCK_STREAM, 0), "socket");
		int server;

		check(connect(client, address, size), "connect");
		server = check(accept(listener, NULL, NULL), "accept");
		transfer(client, server, 200);
		transfer(server, client, 16384);
		close(server);
		close(client);
	}
}

static void fences(long count)
{
	const int card = check(open("/dev/dri/card0", O_RDWR), "/dev/dri/card0");
	struct dumb_buffer buffer = { .height = 16, .width = 16, .bpp = 32 };

	check(ioctl(card, CREATE_DUMB, &buffer), "creating a buffer");
	while (count--) {
		struct fence_attach attach = { .handle = buffer.handle };

		check(ioctl(card, FENCE_ATTACH, &attach), "attaching a fence");
		check(ioctl(card, FENCE_SIGNAL, &(struct fence_signal){ .fence = attach.fence }),
		      "signalling a fence");
	}
}

int main(int argc, char **argv)
{
	if (argc == 3 && !strcmp(argv[1], "connections"))
		connections(strtol(argv[2], NULL, 10));
	else if (argc == 3 && !strcmp(argv[1], "fences"))
		fences(strtol(argv[2], NULL, 10));
	else
		errx(2, "usage: workloads connections|fences COUNT");
	return 0;
}
