#pragma once

namespace quadrat {

// What is searched: whole pictures and key frames, or their tiles.
enum class Level { frames, tiles };

}  // namespace quadrat
