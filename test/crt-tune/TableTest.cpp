#include "crt-tune/Table.h"

#include <gtest/gtest.h>

namespace crt::tune {
namespace {

TEST(Table, ReplacesOnlyTheTargetsRowsForMeasuredOps) {
  Trial trial{"scan", 0, 0, {"large", "small"}};
  EXPECT_EQ(updateTable(R"([{"target": "cpu", "ops": ["scan"], "tiling": "family"},
                            {"target": "avx2", "ops": ["scan"], "tiling": "old"},
                            {"target": "avx2", "ops": ["scan", "add"], "tiling": "shared"}])",
                        "avx2", "X", {{&trial, "new"}}),
            R"([
  {"target": "cpu", "ops": ["scan"], "tiling": "family"},
  {"target": "avx2", "ops": ["add"], "tiling": "shared"},
  {"target": "avx2", "ops": ["scan"], "shape": ["large", "small"], "tiling": "new", "card": "X"}
]
)");
}

TEST(Table, NamesKeysOnlyWhereTheyDisagree) {
  Trial narrowLarge{"r", 1, 8, {"large"}};
  Trial narrowSmall{"r", 1, 8, {"small"}};
  Trial wideLarge{"r", 3, 18, {"large"}};
  Trial wideSmall{"r", 3, 18, {"small"}};
  Trial otherOp{"s", 1, 0, {"small"}};
  EXPECT_EQ(updateTable("[]", "t", "X",
                        {{&narrowLarge, "a"},
                         {&narrowSmall, "c"},
                         {&wideLarge, "b"},
                         {&wideSmall, "c"},
                         {&otherOp, "c"}}),
            R"([
  {"target": "t", "ops": ["r"], "shape": ["large"], "limbs": 1, "moduli": 8, "tiling": "a", "card": "X"},
  {"target": "t", "ops": ["r", "s"], "shape": ["small"], "tiling": "c", "card": "X"},
  {"target": "t", "ops": ["r"], "shape": ["large"], "limbs": 3, "moduli": 18, "tiling": "b", "card": "X"}
]
)");
}

} // namespace
} // namespace crt::tune
