#pragma once

#include <cstddef>

#include "worker/embedding/products.h"

namespace quadrat::embedding {

// Multi-head attention, as in Vaswani et al., "Attention Is All You Need", with both of its
// products in 8 bits. All four are equally wide, and `heads` must divide that width.
void attend(Rows<const float> queries, Rows<const float> keys, Rows<const float> values,
            std::size_t heads, Rows<float> out);

}  // namespace quadrat::embedding
