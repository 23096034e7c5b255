#include "storage/safetensors.hpp"

#include "expect_error.hpp"

namespace driftline::storage {
namespace {

std::string small_file() {
  ModelFile file;
  file.set_numbers("centre", std::vector{0.1, 1e300});
  file.tensors["a"] = {{2, 2}, {1, 2, 3, 4}};
  return write_model_file(file);
}

TEST(ModelFile, KeepsDoublesAndTensorsExactly) {
  const ModelFile file = read_model_file(small_file());
  EXPECT_EQ(file.numbers("centre", 2), (std::vector{0.1, 1e300}));
  EXPECT_EQ(file.tensors.at("a").values, (std::vector<float>{1, 2, 3, 4}));
}

TEST(ModelFile, RefusesEveryTruncationAndEveryChangedByte) {
  const std::string bytes = small_file();
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    expect_error(ErrorCode::bad_model, "truncated",
                 [&] { return read_model_file(bytes.substr(0, i)); });
    std::string changed = bytes;
    changed[i] ^= 1;
    expect_error(ErrorCode::bad_model, "model file", [&] { return read_model_file(changed); });
  }
}

TEST(ModelFile, RefusesASizeThatIsNoWholeNumber) {
  std::string bytes = small_file();
  bytes.replace(bytes.find("[2,2]"), 5, "[4e0]");
  expect_error(ErrorCode::bad_model, "tensor a", [&] { return read_model_file(bytes); });
}

TEST(ModelFile, SaysWhenItIsFromANewerRelease) {
  std::string bytes = small_file();
  const std::string version = R"("format_version":")";
  bytes[bytes.find(version) + version.size()] = '9';
  expect_error(ErrorCode::bad_model, "newer release", [&] { return read_model_file(bytes); });
}

}  // namespace
}  // namespace driftline::storage
