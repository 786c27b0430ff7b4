#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <tuple>

class Device : public testing::Environment {
  void SetUp() override {
    if (std::getenv("NO_DEVICE")) GTEST_SKIP() << "no device";
  }
};
auto* const device = testing::AddGlobalTestEnvironment(new Device);

TEST(AbsOpTest, Float) { EXPECT_EQ(1, 1); }
TEST(AbsOpTest, Half) { EXPECT_EQ(1, 2) << "no half kernel"; }
TEST(NegOpTest, Float) { GTEST_SKIP() << "needs a GPU"; }
TEST(NegOpTest, DISABLED_Double) {}

template <typename T>
class CosOpTest : public testing::Test {};
using Types = testing::Types<float, double>;
TYPED_TEST_SUITE(CosOpTest, Types);
TYPED_TEST(CosOpTest, Works) { EXPECT_EQ(sizeof(TypeParam), 4u); }

class Node : public testing::TestWithParam<std::tuple<std::string, std::string>> {};
TEST_P(Node, Runs) { EXPECT_EQ(std::get<0>(GetParam()), "test_sin"); }
INSTANTIATE_TEST_SUITE_P(All, Node,
                         testing::Combine(testing::Values("test_sin", "test_tan"),
                                          testing::Values("cpu")));
