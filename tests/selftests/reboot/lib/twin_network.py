# SPDX-License-Identifier: GPL-2.0
"""Traffic on the guest's loopback device: TCP, a refused connection and a dropped datagram."""
import _socket as socket

for family, host in (socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1"):
    server = socket.socket(family)
    server.bind((host, 0))
    server.listen()
    address = server.getsockname()
    client = socket.socket(family)
    client.connect(address)
    peer = socket.socket(family, fileno=server._accept()[0])
    for size in range(1, 40000, 2000):
        client.sendall(bytes(size))
        peer.send(peer.recv(size, socket.MSG_WAITALL)[:100])
        client.recv(100)
    for end in client, peer, server:
        end.close()
    assert socket.socket(family).connect_ex(address)
    socket.socket(family, socket.SOCK_DGRAM).sendto(b"to nobody", address)
