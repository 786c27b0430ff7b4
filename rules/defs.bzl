"""Rules that join what is declared, registered and tested into an operator coverage report."""

load("//rules/private:coverage_report.bzl", _coverage_report = "coverage_report")
load("//rules/private:extract.bzl", _OpFactsInfo = "OpFactsInfo")
load("//rules/private:kernel_registrations.bzl", _kernel_registrations = "kernel_registrations")
load("//rules/private:op_declarations.bzl", _op_declarations = "op_declarations")
load("//rules/private:op_records.bzl", _op_records = "op_records")
load("//rules/private:op_tests.bzl", _op_tests = "op_tests")
load("//rules/private:op_waivers.bzl", _op_waivers = "op_waivers")
load("//rules/private:repositories.bzl", _opcov_repositories = "opcov_repositories")
load("//rules/private:toolchain.bzl", _opcov_toolchain = "opcov_toolchain")

op_declarations = _op_declarations
kernel_registrations = _kernel_registrations
op_records = _op_records
op_tests = _op_tests
op_waivers = _op_waivers
coverage_report = _coverage_report
OpFactsInfo = _OpFactsInfo
opcov_toolchain = _opcov_toolchain
opcov_repositories = _opcov_repositories
