// The TCP sockets between the nodes of an attempt. None of them blocks.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/file.h"
#include "net/stream.h"

namespace tuppence {

/// On all addresses, of IPv6 too if the machine has it.
Result<File> listen_on(Port port);

std::optional<File> accept_from(const File& listener);

/// If the connection is refused, it may be the first read that says so.
Result<File> begin_connecting(const IpAddress& address, Port port);

/// This end of a connection.
IpAddress local_address(const File& socket);

std::string to_string(const IpAddress& address);

/// The name of the network interface that has this address. Empty if none does.
std::string interface_of(const IpAddress& address);

/// For a thread that may wait. It keeps the connection open, as `socket` does.
std::unique_ptr<Stream> stream_of(const File& socket);

/// For such a thread: it is silence on the Wire that tells when a node is lost.
inline Patience until_stopped(std::stop_token stop) { return {Duration::max(), std::move(stop)}; }

}  // namespace tuppence
