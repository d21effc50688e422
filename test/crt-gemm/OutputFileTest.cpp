#include "Write/OutputFile.h"

#include "Matrices.h"
#include "ScratchFolder.h"

#include <gmock/gmock.h>

#include <csignal>

namespace crt::cli {
namespace {

namespace fs = std::filesystem;

class OutputFileTest : public testing::Test {
protected:
  OutputFileTest() { folder.write("c", "old"); }

  static void replace(const std::string &path) {
    OutputFile output(path);
    output.write("new");
    output.commit();
  }

  void expectUntouched() const {
    EXPECT_EQ(folder.read("c"), "old");
    EXPECT_EQ(folder.countFiles(), 1);
  }

  ScratchFolder folder;
};

TEST_F(OutputFileTest, ReplacesTheFileAndKeepsItsPermissions) {
  const fs::perms mode = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
  fs::permissions(folder.getPath("c"), mode);
  replace(folder.getPath("c"));
  EXPECT_EQ(folder.read("c"), "new");
  EXPECT_EQ(fs::status(folder.getPath("c")).permissions(), mode);
  EXPECT_EQ(folder.countFiles(), 1);
}

TEST_F(OutputFileTest, GivesANewFileTheUsualPermissions) {
  replace(folder.getPath("d"));
  EXPECT_EQ(fs::status(folder.getPath("d")).permissions(),
            fs::status(folder.getPath("c")).permissions());
}

TEST_F(OutputFileTest, WritesThroughASymbolicLink) {
  fs::create_symlink("c", folder.getPath("link"));
  replace(folder.getPath("link"));
  EXPECT_TRUE(fs::is_symlink(folder.getPath("link")));
  EXPECT_EQ(folder.read("c"), "new");
}

TEST_F(OutputFileTest, MakesTheFileThatALinkNames) {
  fs::create_symlink("d", folder.getPath("link"));
  replace(folder.getPath("link"));
  EXPECT_TRUE(fs::is_symlink(folder.getPath("link")));
  EXPECT_EQ(folder.read("d"), "new");
}

TEST_F(OutputFileTest, LeavesNoTraceWithoutACommit) {
  OutputFile(folder.getPath("c")).write("new");
  expectUntouched();
}

TEST_F(OutputFileTest, LeavesNoTraceWhenInterrupted) {
  const auto interrupt = [&] {
    std::signal(SIGINT, SIG_DFL); // Shells start background jobs with it ignored.
    OutputFile output(folder.getPath("c"));
    output.write("new");
    std::raise(SIGINT);
  };
  EXPECT_EXIT(interrupt(), testing::KilledBySignal(SIGINT), "");
  expectUntouched();
}

TEST_F(OutputFileTest, NamesWhyItCannotWrite) {
  EXPECT_THAT(catchError([&] { replace(folder.getPath("absent/c")); }),
              testing::EndsWith("absent/c: cannot write: No such file or directory"));
  EXPECT_THAT(catchError([&] { replace(folder.getPath(".")); }),
              testing::EndsWith("cannot write: Is a directory"));
  EXPECT_EQ(catchError([] { replace("/dev/full"); }),
            "/dev/full: cannot write: No space left on device");
}

} // namespace
} // namespace crt::cli
