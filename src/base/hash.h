#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "quadrat/base/monitor.h"

namespace quadrat {

// XXH3, 64 bits: notices damage to a file that quadrat wrote.
std::uint64_t checksum(std::span<const std::byte> bytes, std::uint64_t seed = 0);

// XXH3, 128 bits, as 32 hex digits: the identity of a file's content.
std::string content_hash(const std::filesystem::path& path, const Monitor& monitor = {});

}  // namespace quadrat
