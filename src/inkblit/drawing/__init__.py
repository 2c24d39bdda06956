"""Between the public calls and the kernels: check arguments, build records, and keep their memory alive."""
