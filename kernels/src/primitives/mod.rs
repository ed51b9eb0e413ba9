//! The kernels and CPU loops of the building blocks on whole arrays.
