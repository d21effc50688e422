#include "Matrices.h"

#include <gmock/gmock.h>

namespace crt::cli {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Brackets, ReadsEveryLayout) {
  for (const char *text : {
           "[[1 -2]\n[3 40]\n]\n",
           "[[1 -2][3 40]]",
           "[[   1  -2 ]\r\n [   3  40 ]]\r\n",
           "[\n[1\n-2] # wrapped\n\n[3 40]]",
           "[[1, -2], [3,40,],]",
           "[1 -2]\n[3 40]\n",
           "Reduced basis\n[[1 -2]\n[3 40]]",
       })
    EXPECT_EQ(readAsRows(text), "1 -2\n3 40\n") << text;
}

TEST(Brackets, ReadsEmptyShapes) {
  EXPECT_EQ(parseBytes("[]")->getShape(), (Shape{0, 0}));
  EXPECT_EQ(parseBytes("[[][]]")->getShape(), (Shape{2, 0}));
}

TEST(Brackets, RefusesEveryTruncation) {
  const std::string whole = "[[1 2]\n[3 45]]";
  for (size_t size = 1; size < whole.size(); ++size)
    EXPECT_THAT(catchReadError(whole.substr(0, size)), HasSubstr("may be truncated")) << size;
}

TEST(Brackets, RefusesWhatIsNoMatrix) {
  EXPECT_EQ(catchReadError("[[1 2]\n[3]]"), "m:2: this row has 1 entry, but the first row has 2");
  EXPECT_EQ(catchReadError("[[1 2]]\n[3 4]"), "m:2: '[' comes after the end of the matrix");
  EXPECT_EQ(catchReadError("[[[1]]]"), "m:1: expected ']', but found '['");
  EXPECT_EQ(catchReadError("[[1,,2]]"), "m:1: expected ']', but found ','");
  EXPECT_EQ(catchReadError("[[1 ... 9]]"), "m:1: '...' is not a number");
  EXPECT_EQ(catchReadError("A = [1 2]\n[3 4]"), "m:1: expected '[', but found 'A'");
}

TEST(Brackets, RefusesWhatIsAmbiguous) {
  for (const char *text : {"[[1,000, 2,000]]", "[[1,5, 2,5], [3,5, 4,5]]", "[[1 000]]"})
    EXPECT_THAT(catchReadError(text), HasSubstr("may be a separator or part of a number")) << text;
  EXPECT_THAT(catchReadError("[[1,5 2,5]]"),
              StartsWith("m:1: this row has both blanks and commas"));
  EXPECT_THAT(catchReadError("[1 2\n3 4]"),
              StartsWith("m:1: these lines may be one row or several"));
}

} // namespace
} // namespace crt::cli
