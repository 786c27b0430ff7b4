// @@insertion_point_begin(allowed_types)@@
// @@insertion_point_end(allowed_types)@@
