#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace driftline {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs the real program from a shell, in a folder of its own.
class Shell : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = std::filesystem::temp_directory_path() / "driftline-test-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    root_ = name;
    std::filesystem::create_directory(folder());
  }
  void TearDown() override { std::filesystem::remove_all(root_); }

  [[nodiscard]] std::filesystem::path folder() const { return root_ / "work"; }

  [[nodiscard]] Outcome run(const std::string& script) const {
    write("../script", "set -e\nPATH='" + std::filesystem::path(PROGRAM).parent_path().string() +
                           "':$PATH\n" + script);
    const std::string command =
        "cd '" + folder().string() + "' && sh ../script </dev/null >../out 2>../err";
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    return {WEXITSTATUS(status), read("../out"), read("../err")};
  }

  // The standard output of a script that must succeed.
  std::string output(const std::string& script) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
    return outcome.out;
  }

  // The message of a script that must be refused.
  [[nodiscard]] std::string refusal(const std::string& script, int status = 1) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.status, status) << script;
    EXPECT_EQ(outcome.out, "") << script;
    return outcome.err;
  }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder() / name) << text;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(folder() / name).rdbuf();
    return text.str();
  }

  [[nodiscard]] std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder())) {
      names.insert(entry.path().filename());
    }
    return names;
  }

  // Leaves data.csv and model.
  void fit_briefly(const std::string& system) const {
    output("driftline simulate " + system +
           " --count 30 --out data.csv\ndriftline fit data.csv --out model --set steps=4 --set "
           "width=8");
  }

 private:
  std::filesystem::path root_;
};

}  // namespace driftline
