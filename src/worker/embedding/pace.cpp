#include "worker/embedding/pace.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <vector>

#include "worker/embedding/attention.h"
#include "worker/embedding/products.h"
#include "worker/embedding/tower.h"

namespace quadrat::embedding {

double time_base_transformer() {
  constexpr Tower kBase;
  constexpr std::size_t kTokens = (kBase.side / kBase.patch) * (kBase.side / kBase.patch);
  constexpr std::size_t kWidth = kBase.width;
  constexpr std::size_t kHidden = kBase.hidden;
  constexpr int kOtherLayers = 2;  // the patches, the norms and the head cost as much

  std::vector<float> values(kWidth * kHidden);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % 7) * 0.01F;
  std::vector<float> results(kTokens * kHidden);
  const Blocks blocks = quickest_blocks();
  const Bytes expanding = pack_weights({values.data(), kHidden, kWidth}, blocks);
  const Bytes shrinking = pack_weights({values.data(), kWidth, kHidden}, blocks);
  const Rows<const float> tokens{values.data(), kTokens, kWidth};
  const Rows<float> narrow{results.data(), kTokens, kWidth};
  const Rows<float> wide{results.data(), kTokens, kHidden};

  std::array<double, 5> times{};
  for (double& time : times) {
    const std::clock_t start = std::clock();
    multiply(tokens, {expanding, blocks}, wide);  // as large as attention's four projections
    attend(tokens, tokens, tokens, kBase.heads, narrow);
    multiply(tokens, {expanding, blocks, {}, kBase.activation}, wide);
    multiply({values.data(), kTokens, kHidden}, {shrinking, blocks}, narrow);
    time = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(times);
  return times[times.size() / 2] * (kBase.layers + kOtherLayers);
}

}  // namespace quadrat::embedding
