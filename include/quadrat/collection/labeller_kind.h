#pragma once

namespace quadrat {

// What a labeller gives a class to. One of whole pictures is also called a sorter.
enum class LabellerKind { tiles, pictures };

}  // namespace quadrat
