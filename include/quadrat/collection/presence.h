#pragma once

namespace quadrat {

// Whether an indexed file is at its path. It is offline if the whole folder that was indexed is
// missing or empty, as an unplugged drive leaves it.
enum class Presence { here, offline, gone };

}  // namespace quadrat
