// UNSUPPORTED: true
// RUN: true
