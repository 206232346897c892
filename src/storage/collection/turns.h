#pragma once

// Everything that has a write-ahead log open must share memory, so SQLite forbids that across
// machines. Any machine of a cluster may be handed a shard, so processes take turns at one: only
// the holder of a lock in its folder has its catalogue open. See Turn in connections.h.

#include <filesystem>
#include <optional>

#include "base/files.h"

namespace quadrat {

// Whether every process must take turns at the collection in `folder`, which is made if missing.
bool is_taking_turns(const std::filesystem::path& folder);
void set_taking_turns(const std::filesystem::path& folder, bool takes_turns);

// The lock, or none while another process has it. It lasts until this process closes any descriptor
// of its file, or ends in any way; a forked child does not inherit it.
std::optional<Descriptor> try_to_lock_turn(const std::filesystem::path& folder);

}  // namespace quadrat
