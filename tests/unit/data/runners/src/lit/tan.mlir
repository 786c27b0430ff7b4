// REQUIRES: gpu
// RUN: true
