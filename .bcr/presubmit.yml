matrix:
  platform: [macos_arm64, ubuntu2204]
  bazel: [7.x, 9.x]
tasks:
  build_opcov:
    name: Build the tool and its default toolchain
    platform: ${{ platform }}
    bazel: ${{ bazel }}
    build_targets:
      - "@rules_opcov//tools/opcov"
