#pragma once

namespace quadrat::feedback {

// The ways of learning from marks (docs/feedback.md).
enum class Learner { automatic, mars, mindreader };

}  // namespace quadrat::feedback
