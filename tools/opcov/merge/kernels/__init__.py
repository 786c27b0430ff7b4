"""From registrations to what each cell says of its kernels."""
