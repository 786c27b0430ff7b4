"""C and its kin: lexing, the preprocessor, and calls of macros."""
