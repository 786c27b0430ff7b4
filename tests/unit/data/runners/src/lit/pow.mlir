// UNSUPPORTED: system-darwin
// RUN: true
