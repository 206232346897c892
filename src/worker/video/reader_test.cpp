// Seeking, against reading the same file from start to end.

#include "worker/video/reader.h"

#include <cstdlib>
#include <random>

#include "base/testing.h"

namespace quadrat::video {
namespace {

struct Recipe {
  const char* name;
  const char* options;
};

constexpr Recipe kRecipes[] = {
    {"a.mp4", "-c:v mpeg4 -bf 2 -g 90"},
    {"a.avi", "-c:v mpeg4 -bf 2 -g 30"},
    {"h264.avi", "-c:v libopenh264 -g 30"},
    {"one_key.mkv", "-c:v mpeg4 -g 600 -sc_threshold 1e9 -output_ts_offset 10"},
    {"a.ts", "-c:v mpeg2video -bf 2 -g 15"},
    {"a.mpg", "-c:v mpeg2video -bf 2 -g 15"},
    {"a.ogv", "-c:v libvpx -deadline realtime -g 30"},
    {"a.h264", "-c:v libopenh264 -g 30"},
    {"a.gif", "-pix_fmt rgb8"},
};
constexpr int kFrames = 600;

class Seeking : public testing::TestWithParam<Recipe> {
 protected:
  void SetUp() override {
    const std::string command =
        fmt::format("ffmpeg -v error -f lavfi -i testsrc2=96x64:r=25 -frames {} {} '{}'", kFrames,
                    GetParam().options, path_.string());
    ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
    Reader reader(path_, {.skim = true});
    while (const auto picture = reader.next()) {
      times_.push_back(picture->time);
      pixels_.push_back(picture->image({48, 32}).rgb);
    }
    ASSERT_EQ(times_.size(), kFrames);
  }

  void expect_frame(Reader& reader, int frame, double delay = 0) {
    reader.seek(times_[frame] + delay);
    const Picture picture = reader.next().value();
    EXPECT_EQ(picture.time, times_[frame]);
    EXPECT_TRUE(picture.image({48, 32}).rgb == pixels_[frame]) << frame;
  }

  ScratchFolder folder_;
  std::filesystem::path path_ = folder_.path() / GetParam().name;
  std::vector<double> times_;
  std::vector<Bytes> pixels_;
};

TEST_P(Seeking, GivesTheVeryFrameInAnyOrderAndReadsLittleInAscendingOrder) {
  int reports = 0;  // one for every 64 packets
  Reader ascending(path_, {.on_progress = [&](double) { ++reports; }});
  for (int frame = 0; frame < kFrames; frame += 1 + frame % 7 * 11) expect_frame(ascending, frame);
  // Starting anew for each of these seeks would read the file ten times. Only reading skips in Ogg.
  EXPECT_LE(64 * reports, (GetParam().name == std::string_view("a.ogv") ? 8 : 3) * kFrames);

  Reader reader(path_);
  std::mt19937 random(1);
  for (int trial = 0; trial < 8; ++trial) {
    const int frame = static_cast<int>(random() % kFrames);
    expect_frame(reader, frame);
    expect_frame(reader, frame, 0.03);
  }
  expect_frame(reader, kFrames - 1, 0.03);
  EXPECT_THAT([&] { reader.seek(25); }, fails_with("ends at 24.000 s"));
  expect_frame(reader, 0);
}

INSTANTIATE_TEST_SUITE_P(Containers, Seeking, testing::ValuesIn(kRecipes));

}  // namespace
}  // namespace quadrat::video
