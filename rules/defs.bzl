"""Rules that join what is declared, registered and tested into an operator coverage report."""

load("//rules/private:api_coverage.bzl", _api_coverage = "api_coverage")
load("//rules/private:coverage_history.bzl", _coverage_history = "coverage_history")
load("//rules/private:coverage_report.bzl", _coverage_report = "coverage_report", _suite_table = "suite_table")
load("//rules/private:extract.bzl", _OpFactsInfo = "OpFactsInfo")
load("//rules/private:kernel_registrations.bzl", _kernel_registrations = "kernel_registrations")
load("//rules/private:micro_op_resolver.bzl", _micro_op_resolver = "micro_op_resolver")
load("//rules/private:model_check.bzl", _model_check_page = "model_check_page", _model_check_test = "model_check_test", _reduced_build_config = "reduced_build_config")
load("//rules/private:op_aliases.bzl", _op_aliases = "op_aliases")
load("//rules/private:op_declarations.bzl", _op_declarations = "op_declarations")
load("//rules/private:op_notes.bzl", _op_notes = "op_notes")
load("//rules/private:op_probes.bzl", _op_probes = "op_probes")
load("//rules/private:op_records.bzl", _op_records = "op_records")
load("//rules/private:op_results.bzl", _op_results = "op_results")
load("//rules/private:op_tests.bzl", _op_tests = "op_tests")
load("//rules/private:op_waivers.bzl", _op_waivers = "op_waivers")
load("//rules/private:package_dump.bzl", _package_dump = "package_dump")
load("//rules/private:reduced_kernels.bzl", _reduced_kernels = "reduced_kernels")
load("//rules/private:repositories.bzl", _opcov_repositories = "opcov_repositories")
load("//rules/private:table_audit.bzl", _table_audit_test = "table_audit_test")
load("//rules/private:test_matrix.bzl", _test_matrix = "test_matrix")
load("//rules/private:toolchain.bzl", _opcov_toolchain = "opcov_toolchain")

op_declarations = _op_declarations
kernel_registrations = _kernel_registrations
op_records = _op_records
op_tests = _op_tests
op_results = _op_results
op_probes = _op_probes
op_waivers = _op_waivers
op_notes = _op_notes
op_aliases = _op_aliases
package_dump = _package_dump
coverage_report = _coverage_report
suite_table = _suite_table
coverage_history = _coverage_history
test_matrix = _test_matrix
api_coverage = _api_coverage
reduced_kernels = _reduced_kernels
micro_op_resolver = _micro_op_resolver
model_check_page = _model_check_page
model_check_test = _model_check_test
table_audit_test = _table_audit_test
reduced_build_config = _reduced_build_config
OpFactsInfo = _OpFactsInfo
opcov_toolchain = _opcov_toolchain
opcov_repositories = _opcov_repositories
