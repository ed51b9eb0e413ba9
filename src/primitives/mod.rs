//! Building blocks on whole arrays: reduce, scan, compact, histogram, random fills and sort.
